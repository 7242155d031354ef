"""Calls the user's reference and their own check, and binds their variants, as the engine asks."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from warpgauge import _outputs
from warpgauge._arguments import Copies
from warpgauge._binding import Binding, Function, outputs_in, returned_in
from warpgauge._native import Precision
from warpgauge._precision import call_in
from warpgauge._switches import Switches

# An output's bytes, and its extents.
Block = tuple[Any, list[int]]


def _takes_the_arguments(check: Callable[..., Any]) -> bool:
    """Further parameters with defaults, such as `rtol`, are not meant for them."""
    try:
        inspect.signature(check).bind(None, None)
    except TypeError:
        return True
    except ValueError:  # A built-in function may have no signature.
        return False
    kinds = (each.kind for each in inspect.signature(check).parameters.values())
    return inspect.Parameter.VAR_POSITIONAL in kinds


class Judge:
    """Neither the reference nor the check sees a switch that a variant has set."""

    def __init__(
        self,
        reference: Function,
        variants: Mapping[str, Function],
        check: Callable[..., Any] | None,
        switches: Switches,
    ) -> None:
        self._variants = variants
        self._output_names: list[str] = []
        self._reference = reference
        self._check = check
        self._switches = switches
        self._rebuild: Callable[[Sequence[Block]], Any] = list

    @property
    def has_check(self) -> bool:
        return self._check is not None

    def bind(self, variant: str, copies: Copies) -> Binding:
        return Binding(self._variants[variant], copies, self._output_names)

    def answer(self, precision: Precision, copies: Copies) -> dict[str, Any]:
        with self._switches.as_the_caller_set_them():
            result, used = call_in(
                precision, lambda cast: (self._reference.on(cast)(), cast), copies
            )
        outputs = outputs_in(result, used, "the reference")
        if precision is Precision.as_given:
            self._output_names = list(outputs)
            if self.has_check:
                self._rebuild = _outputs.rebuilder_like(returned_in(result, used), outputs)
        return {name: _outputs.exported(value) for name, value in outputs.items()}

    def objection(self, got: Sequence[Block], want: Sequence[Block], copies: Copies) -> str | None:
        assert self._check is not None
        check = partial(self._check, self._rebuild(got), self._rebuild(want))
        with self._switches.as_the_caller_set_them():
            try:
                verdict = copies.passed_to(check) if _takes_the_arguments(self._check) else check()
                return None if verdict is None or verdict else f"it returned {verdict}"
            except Exception as error:
                return _outputs.describe(error)
