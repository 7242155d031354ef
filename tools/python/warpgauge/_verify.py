"""`verify` and `vary`: hand an example to the library, which varies it."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from warpgauge import _frameworks, _inputs, _native
from warpgauge._arguments import Args, Copies, arrays_in
from warpgauge._example import Example
from warpgauge._inputs import Key, Values
from warpgauge._reproduce import Reproducer
from warpgauge._setup import Setup, listed, named_inputs
from warpgauge._tolerance import OneTolerance, checked_amount

Domain = tuple[float, float]
_EVERYTHING = (-math.inf, math.inf)


class Source:
    """One of the caller's inputs, as the engine asks for it."""

    def __init__(self, setup: Setup, values: Args, make: Callable[..., Values] | None) -> None:
        self._setup = setup
        self._make = make
        self.example = Example(values)
        self.sizes = {} if make is None else _sizes_of(make)
        self.passes = setup.passes
        self.contest_on = setup.contest_on
        arrays = arrays_in(list(values.by_key().values()))
        self.has_gradients = any(getattr(array, "requires_grad", False) for array in arrays)

    def example_at(self, sizes: dict[str, int]) -> Example:
        assert self._make is not None
        return Example(_inputs.checked_args("what inputs returns", self._make(**sizes)))

    def screen(self, values: Args) -> int:
        spares = Copies.of(values).map(lambda array, _name: _frameworks.spare_copy(array))
        with self._setup.switches.as_the_caller_set_them():
            return _frameworks.screened(lambda: spares.passed_to(self._setup.reference))


def _sizes_of(make: Callable[..., Values]) -> dict[str, int]:
    defaults = {name: each.default for name, each in inspect.signature(make).parameters.items()}
    if not defaults or not all(type(each) is int and each > 0 for each in defaults.values()):
        raise TypeError(
            "as a function, inputs must take sizes whose defaults give the example, such as "
            "lambda rows=128, columns=512: (torch.randn(rows, columns),)"
        )
    return defaults


def _checked_domain(domain: Domain | None) -> Domain:
    if domain is None:
        return _EVERYTHING
    if not isinstance(domain, Sequence) or len(domain) != 2:
        raise TypeError(f"domain must be a pair such as (0, math.inf), not {domain!r}")
    return float(domain[0]), float(domain[1])


def verify(
    variants: Mapping[str, Callable[..., Any]],
    inputs: Values | Mapping[str, Values] | Callable[..., Values],
    reference: Callable[..., Any],
    *,
    mutates: Key | Iterable[Key] = (),
    backward: bool = False,
    name: str = "verify",
    tolerance: OneTolerance | Sequence[OneTolerance] = None,
    check: Callable[..., Any] | None = None,
    stream: int | None = None,
    domain: Domain | None = None,
    fixed: int | Iterable[int] = (),
    stress: str | Iterable[str] | None = None,
    skip: str | Iterable[str] = (),
    budget: float = _native.default_budget,
) -> _native.Results:
    """Checks each variant on the inputs, and on other shapes, layouts and values. It times nothing.

    A variant's first failure is in the results' `failures`. What the reference or a variant
    refused, and what did not fit the budget, is in `skipped`.
    The arguments are those of `compare`, and:

    Args:
        inputs: It may also be a function of sizes, whose defaults give the example.
        backward: Whether variants must have a backward pass. Without it, one is checked if an
            argument requires a gradient and the variant gives it.
        domain: The least and the greatest value that the data may be given.
        fixed: Extents that must not change.
        stress: Only these kinds of variation, such as "shapes" or "layouts".
        skip: Not these kinds.
        budget: The seconds after which a variant gets no more variations, on each input.
    """
    setup = Setup(variants, reference, listed(mutates), backward, name, tolerance, check, stream)
    make = inputs if callable(inputs) else None
    if callable(inputs):
        inputs = inputs(**_sizes_of(inputs))
    examples = named_inputs(inputs)
    extents = listed(fixed)
    if not all(isinstance(extent, int) for extent in extents):
        raise TypeError(f"fixed must hold extents, which are whole numbers, not {fixed!r}")

    with setup.comparison_on(examples.values()) as comparison:
        verification = _native.Verification(comparison)
        verification.budget = checked_amount("budget", budget)
        verification.fixed = extents
        verification.stress = None if stress is None else listed(stress)
        verification.skip = listed(skip)
        verification.set_domain(_checked_domain(domain))
        for title, values in examples.items():
            verification.add_source(title, Source(setup, values, make))
        return verification.run(Reproducer(setup, domain, make is not None))


def vary(
    inputs: Values,
    sizes: Mapping[int | str, int] | None = None,
    change: str = "",
    arrays: Iterable[int] = (0,),
    domain: Domain | None = None,
) -> Values:
    """The arguments of one of `verify`'s variations, as a failure's `reproduce` names it.

    Args:
        inputs: The example, which is only read.
        sizes: New extents by the old ones, such as `{1024: 3}`.
        change: What is done to the arrays then, such as "transposed" or "masked-runs".
        arrays: Which of the arrays that is done to, counted from 0 in the order of the arguments.
        domain: As for `verify`.
    """
    values = _inputs.checked_args("inputs", inputs)
    device = _inputs.only_gpu([values])
    extents = {str(old): new for old, new in (sizes or {}).items()}
    with nullcontext() if device is None else _frameworks.shared_stream(device, None):
        varied = _native.vary(
            Example(values), extents, change, list(arrays), _checked_domain(domain), device or 0
        )
    return varied if isinstance(inputs, Args) else varied.positional
