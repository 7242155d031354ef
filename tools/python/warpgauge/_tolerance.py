"""The forms that `tolerance` takes."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    """An element passes if it is within the sum of the three."""

    absolute: float = 0
    relative: float = 0
    """A share of the wanted value."""
    ulps: float = 0
    """Steps of the output's own type."""


OneTolerance = Tolerance | float | str | None
# A precision's name, the three parts of a Tolerance, or None to derive it.
Allowance = str | tuple[float, float, float] | None


def checked_amount(what: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{what} must be a finite number that is not negative, not {value!r}")
    return float(value)


def _allowance(tolerance: OneTolerance) -> Allowance:
    if tolerance is None or isinstance(tolerance, str):
        return tolerance
    if not isinstance(tolerance, Tolerance | numbers.Real):
        raise ValueError(
            f'tolerance must be a name such as "bf16", a number or a Tolerance, not {tolerance!r}'
        )
    parts = tolerance if isinstance(tolerance, Tolerance) else Tolerance(tolerance, tolerance)
    return (
        checked_amount("tolerance", parts.absolute),
        checked_amount("tolerance", parts.relative),
        checked_amount("tolerance", parts.ulps),
    )


def allowances(tolerance: OneTolerance | Sequence[OneTolerance]) -> list[Allowance]:
    """One for all outputs, or one for each."""
    if isinstance(tolerance, str) or not isinstance(tolerance, Sequence):
        return [_allowance(tolerance)]
    if not tolerance:
        raise ValueError("tolerance is empty")
    return [_allowance(each) for each in tolerance]
