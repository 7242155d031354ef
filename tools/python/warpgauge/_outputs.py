"""Finds the arrays in what a call returns, and words what it raises."""

import numbers
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from warpgauge._arguments import is_array, refuse_jax
from warpgauge._frameworks import owner_of

# Each scalar is an output of its own, so more are surely the elements of an array.
_MOST_SCALARS = 16


def _exported(value: Any, who: str) -> Any:
    if is_array(value):
        framework = owner_of(value)
        return framework.export_values(value) if framework else value
    if isinstance(value, numbers.Number) or hasattr(value, "__array_interface__"):
        import numpy  # Its reductions return scalars, which DLPack does not carry.

        return numpy.asarray(value)
    raise TypeError(f"{who} must return an array or a tuple of arrays, not {type(value).__name__}")


def _by_name(returned: Any, who: str) -> dict[str, Any]:
    values = returned if isinstance(returned, tuple | list) and returned else [returned]
    if len(values) == 1:
        return {"output": values[0]}
    if len(values) > _MOST_SCALARS and not any(map(is_array, values)):
        raise TypeError(f"{who} returned {len(values)} separate values; return them as one array")
    return {f"output {number}": value for number, value in enumerate(values, start=1)}


def of_reference(returned: Any) -> dict[str, Any]:
    outputs = _by_name(returned, "the reference")
    return {name: _exported(value, "the reference") for name, value in outputs.items()}


def of_variant(returned: Any) -> dict[str, Any]:
    outputs = _by_name(returned, "the variant")
    for name, value in outputs.items():
        refuse_jax(name, value)
    return {name: _exported(value, "the variant") for name, value in outputs.items()}


def _maker_like(value: Any) -> Callable[[Any, list[int]], Any]:
    if owner_of(value) is None:
        import numpy

        value = numpy.asarray(value)
    framework = owner_of(value)
    assert framework is not None
    # The engine counts a complex number's parts along one more dimension.
    make, dimensions = partial(framework.from_block, dtype=value.dtype), value.ndim
    return lambda block, extents: make(block, shape=extents[:dimensions])


def rebuilder_like(returned: Any) -> Callable[[Sequence[tuple[Any, list[int]]]], Any]:
    """Makes a function that turns each output's bytes and extents into what was returned."""
    makers = [_maker_like(value) for value in _by_name(returned, "the reference").values()]
    is_several = isinstance(returned, tuple | list)

    def rebuild(blocks: Sequence[tuple[Any, list[int]]]) -> Any:
        arrays = tuple(make(*block) for make, block in zip(makers, blocks, strict=True))
        return arrays if is_several else arrays[0]

    return rebuild


def describe(error: BaseException) -> str:
    """Such as "ValueError: too long (kernels.py:12)", with the line of the function that raised."""
    text = "".join(traceback.format_exception_only(error)).strip()
    frames = traceback.extract_tb(error.__traceback__)
    if frames and Path(frames[0].filename).parent != Path(__file__).parent:
        text += f" ({Path(frames[0].filename).name}:{frames[0].lineno})"
    return text.encode(errors="backslashreplace").decode()
