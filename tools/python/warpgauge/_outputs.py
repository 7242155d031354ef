"""Finds the arrays in what a call returns, and words what it raises."""

import numbers
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from warpgauge._arguments import is_array, map_arrays
from warpgauge._frameworks import owner_of

# Each scalar is an output of its own, so more are surely the elements of an array.
_MOST_SCALARS = 16


def _is_scalar(value: object) -> bool:
    return not is_array(value) and (
        isinstance(value, numbers.Number) or hasattr(value, "__array_interface__")
    )


def _leaves(value: Any, name: str, who: str) -> Iterator[tuple[str, Any]]:
    if is_array(value) or _is_scalar(value):
        yield name, value
    elif isinstance(value, Mapping | tuple | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(item, f"{name}[{key!r}]", who)
    elif value is not None:
        raise TypeError(
            f"{who} must return an array or a tuple, list or dict of arrays, "
            f"not {type(value).__name__}"
        )


def by_name(returned: Any, who: str) -> dict[str, Any]:
    """`y`, `(y,)` and `(y, None)` have the same names, so any of them may stand for another."""
    values = list(returned) if isinstance(returned, tuple | list) else [returned]
    while values and values[-1] is None:
        values.pop()
    if len(values) > _MOST_SCALARS and all(map(_is_scalar, values)):
        raise TypeError(f"{who} returned {len(values)} separate values; return them as one array")
    names = ["output"] if len(values) == 1 else [f"output {i + 1}" for i in range(len(values))]
    return dict(
        leaf
        for name, value in zip(names, values, strict=True)
        for leaf in _leaves(value, name, who)
    )


def _place_of(array: Any) -> object:
    framework = owner_of(array)
    return framework.place_of(array) if framework else id(array)


def without_written(returned: Any, written: Mapping[str, Any]) -> Any:
    """A function that works in place may return its argument or not, as it likes."""
    if not written:
        return returned
    places = [_place_of(array) for array in written.values()]
    return map_arrays(returned, lambda array, _name: None if _place_of(array) in places else array)


def exported(value: Any) -> Any:
    if not is_array(value):
        import numpy  # Its reductions return scalars, which DLPack does not carry.

        return numpy.asarray(value)
    framework = owner_of(value)
    return framework.export_values(value) if framework else value


def _maker_like(value: Any) -> Callable[[Any, list[int]], Any]:
    if owner_of(value) is None:
        import numpy

        value = numpy.asarray(value)
    framework = owner_of(value)
    assert framework is not None
    # The engine counts a complex number's parts along one more dimension.
    make, dimensions = partial(framework.from_block, dtype=value.dtype), value.ndim
    return lambda block, extents: make(block, shape=extents[:dimensions])


def rebuilder_like(
    returned: Any, outputs: Mapping[str, Any]
) -> Callable[[Sequence[tuple[Any, list[int]]]], Any]:
    """Makes a function that turns each output's bytes and extents into what a check is given.

    That is a dict for a dict of arrays, one array for one, and otherwise a flat tuple.
    """
    makers = [_maker_like(value) for value in outputs.values()]
    is_flat_dict = isinstance(returned, Mapping) and list(outputs) == [
        f"output[{key!r}]" for key in returned
    ]
    keys = list(returned) if is_flat_dict else None
    is_one = len(outputs) == 1 and not isinstance(returned, tuple | list)

    def rebuild(blocks: Sequence[tuple[Any, list[int]]]) -> Any:
        arrays = tuple(make(*block) for make, block in zip(makers, blocks, strict=True))
        if keys is not None:
            return dict(zip(keys, arrays, strict=True))
        return arrays[0] if is_one else arrays

    return rebuild


def describe(error: BaseException) -> str:
    """Such as "ValueError: too long (kernels.py:12)", with the line of the function that raised."""
    text = "".join(traceback.format_exception_only(error)).strip()
    # A module's call passes through PyTorch's own files before it reaches the user's.
    ours = [Path(__file__).parent, *getattr(sys.modules.get("torch.nn"), "__path__", ())]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not any(map(Path(frame.filename).is_relative_to, ours))
    ]
    if frames:
        text += f" ({Path(frames[0].filename).name}:{frames[0].lineno})"
    return text.encode(errors="backslashreplace").decode()
