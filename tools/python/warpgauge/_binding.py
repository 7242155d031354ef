"""One function on one set of copies: how it is called, and which arrays are its outputs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from warpgauge import _outputs
from warpgauge._arguments import Arguments, Copies, refuse_jax


class Differentiated(NamedTuple):
    """What a call with a backward pass gives."""

    returned: Any
    gradients: Callable[[], dict[str, Any]]
    """It may allocate, so it is not part of the call."""


Backward = Callable[[Copies], Differentiated]


class Function(NamedTuple):
    """A variant or the reference."""

    forward: Callable[..., Any]
    with_backward: Backward | None = None

    def on(self, copies: Copies) -> Callable[[], Any]:
        if self.with_backward:
            return partial(self.with_backward, copies)
        return partial(self.forward, *copies.positional, **copies.keywords)


def returned_in(result: Any, copies: Copies) -> Any:
    """What the function returned, less the arguments that are outputs anyway."""
    returned = result.returned if isinstance(result, Differentiated) else result
    return _outputs.without_written(returned, copies.written)


def outputs_in(result: Any, copies: Copies, who: str) -> dict[str, Any]:
    """What it returned, then the arguments that the reference changes, and then any gradients."""
    gradients = result.gradients() if isinstance(result, Differentiated) else {}
    return _outputs.by_name(returned_in(result, copies), who) | copies.written | gradients


class Binding:
    """A variant, ready for the engine to call."""

    def __init__(self, variant: Function, copies: Copies, order: Sequence[str]) -> None:
        """`order` has the names of the reference's outputs."""
        self.call = variant.on(copies)
        self._copies = copies
        self._order = order

    def arguments(self) -> dict[str, Any]:
        return Arguments(self._copies).exported()

    def outputs(self, result: Any) -> dict[str, Any]:
        outputs = outputs_in(result, self._copies, "the variant")
        for name, value in outputs.items():
            refuse_jax(name, value)
        names = self._order if set(outputs) == set(self._order) else outputs
        return {name: _outputs.exported(outputs[name]) for name in names}
