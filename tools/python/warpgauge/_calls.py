"""Finds the arrays in what a call takes and returns, and words what it raises."""

import numbers
import traceback
from pathlib import Path
from typing import Any, NoReturn

# DLPack's device types.
_HOST_MEMORY = (1, 3)  # ordinary and pinned
_GPU_MEMORY = (2, 13)  # CUDA's plain and managed

# Each scalar is an output of its own, so more are surely the elements of an array.
_MOST_SCALARS = 16


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") and not isinstance(value, type)


def gpu_of(array: Any) -> int | None:
    """The index of the GPU that holds the array, or None for the host."""
    kind, index = array.__dlpack_device__()
    if kind not in _HOST_MEMORY + _GPU_MEMORY:
        raise ValueError(f"an array is on DLPack's device type {kind}, and not the host or CUDA")
    return int(index) if kind in _GPU_MEMORY else None


def _exportable(array: Any) -> Any:
    """PyTorch does not export a tensor that needs a gradient. This shares its memory."""
    return array.detach() if getattr(array, "requires_grad", False) else array


def input_arrays(arguments: tuple[Any, ...]) -> dict[str, Any]:
    return {
        f"argument {number}": _exportable(value)
        for number, value in enumerate(arguments, start=1)
        if is_array(value)
    }


def refuse_unreadable(name: str, array: Any) -> NoReturn:
    """Names an array that DLPack does not carry, with the framework's own reason if it has one."""
    try:
        array.__dlpack__()
    except Exception as reason:
        raise BufferError(f"{name} cannot be read through DLPack: {reason}") from reason
    raise BufferError(f"{name} cannot be read through DLPack")


def _as_array(value: Any, who: str) -> Any:
    if is_array(value):
        gpu_of(value)
        return _exportable(value)
    if isinstance(value, numbers.Number) or hasattr(value, "__array_interface__"):
        import numpy  # Its reductions return scalars, which DLPack does not carry.

        return numpy.asarray(value)
    raise TypeError(f"{who} must return an array or a tuple of arrays, not {type(value).__name__}")


def output_arrays(returned: Any, who: str) -> dict[str, Any]:
    values = returned if isinstance(returned, tuple | list) and returned else [returned]
    if len(values) == 1:
        return {"output": _as_array(values[0], who)}
    if len(values) > _MOST_SCALARS and not any(map(is_array, values)):
        raise TypeError(f"{who} returned {len(values)} separate values; return them as one array")
    return {
        f"output {number}": _as_array(value, who) for number, value in enumerate(values, start=1)
    }


def describe(error: BaseException) -> str:
    """Such as "ValueError: too long (kernels.py:12)", with the line of the function that raised."""
    text = "".join(traceback.format_exception_only(error)).strip()
    frames = traceback.extract_tb(error.__traceback__)
    if frames and frames[0].filename != __file__:
        text += f" ({Path(frames[0].filename).name}:{frames[0].lineno})"
    return text.encode(errors="backslashreplace").decode()
