"""An example of a call's arguments, and the arguments that the engine varies from it."""

import math
from collections.abc import Sequence
from typing import Any

from warpgauge._arguments import Args, Arguments, Copies, map_leaves
from warpgauge._frameworks import Layout, owner_of

# A block of memory, and the array's offset in it, extents and strides. Only extents are not bytes.
Placed = tuple[Any, int, list[int], list[int]]

# A smaller one more likely names a dimension or an option than gives a size.
_LEAST_SIZE = 5


def _may_be_size(value: object) -> bool:
    return type(value) is int and _LEAST_SIZE <= value < 2**63


def _is_scalar(value: object) -> bool:
    return type(value) is float and math.isfinite(value)


def _placed_like(original: Any, name: str, placed: Placed) -> Any:
    block, offset, extents, strides = placed
    framework = owner_of(original)
    if framework is None:
        raise TypeError(f"{name} cannot be varied, since it is not of NumPy, PyTorch or CuPy")
    # The engine counts a complex number's parts along one more dimension.
    layout = Layout(extents[: original.ndim], strides[: original.ndim])
    return framework.rebuild(original, framework.adopt(block), offset, layout)


class Example:
    def __init__(self, values: Args) -> None:
        self.values = values
        self.numbers: list[int] = []
        self.scalars: list[float] = []
        map_leaves((values.positional, values.keywords), self._note)

    def _note(self, value: Any, _name: str) -> Any:
        if _may_be_size(value):
            self.numbers.append(value)
        if _is_scalar(value):
            self.scalars.append(value)
        return value

    def exported(self) -> dict[str, Any]:
        return Arguments(Copies.of(self.values)).exported()

    def with_values(
        self, arrays: Sequence[Placed | None], numbers: Sequence[int], scalars: Sequence[float]
    ) -> Args:
        """All are in the order of this example's own. An array that is None stays."""
        arrays_left, numbers_left, scalars_left = iter(arrays), iter(numbers), iter(scalars)

        def next_array(original: Any, name: str) -> Any:
            placed = next(arrays_left)
            return original if placed is None else _placed_like(original, name, placed)

        def next_number(value: Any, _name: str) -> Any:
            if _may_be_size(value):
                return next(numbers_left)
            return next(scalars_left) if _is_scalar(value) else value

        copies = Copies.of(self.values).map(next_array)
        positional, keywords = map_leaves((copies.positional, copies.keywords), next_number)
        return Args(*positional, **keywords)
