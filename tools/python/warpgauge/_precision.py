"""Runs a reference in float64, for the exact answer, and in float32, for its own rounding error.

A reference often widens its arguments itself, as with `x.double()`. In float32 that is undone, or
it would show no error at all.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from warpgauge import _frameworks
from warpgauge._arguments import Copies, map_leaves
from warpgauge._native import Precision

_WIDER = dict.fromkeys(["bfloat16", "float16", "float32"], "float64") | {"complex64": "complex128"}
_NARROWER = {"float64": "float32", "complex128": "complex64"}


def _cast(array: Any, types: dict[str, str]) -> Any:
    """The array in the type that `types` gives for its own, if it gives one."""
    wanted = types.get(str(array.dtype).removeprefix("torch."))
    if wanted is None:
        return array
    framework = _frameworks.owner_of(array)
    return framework.converted(array, wanted) if framework else array.astype(wanted)


def _kept_narrow(value: Any) -> Any:
    """A view of a NumPy or CuPy array whose `astype` goes no wider than float32."""
    if not hasattr(value, "astype"):
        return value
    base = type(value)

    def astype(array: Any, *arguments: Any, **options: Any) -> Any:
        result = base.astype(array, *arguments, **options)
        return base.astype(result, _NARROWER.get(str(result.dtype), result.dtype), copy=False)

    return value.view(value.dtype, type("Narrow", (base,), {"astype": astype}))


def _single_if_float(value: Any, _name: str) -> Any:
    """A kernel takes a Python float as a float32, which matters where it works out 1 - 0.999."""
    return ctypes.c_float(value).value if type(value) is float else value


def _in_double(reference: Callable[[Copies], Any], arguments: Copies) -> Any:
    def widened() -> Copies:
        return arguments.map(lambda array, _name: _cast(array, _WIDER))

    _frameworks.switch_to_full_precision()
    try:
        with _frameworks.casting(_WIDER):
            return reference(widened())
    except RuntimeError:
        # It may need a float32 that it asked for, to look at its bits or to hand it to a kernel.
        return reference(widened())


def _in_float(reference: Callable[[Copies], Any], arguments: Copies) -> Any:
    def narrowed(array: Any, _name: str) -> Any:
        narrow = _cast(array, _NARROWER)
        if narrow is not array:
            _frameworks.switch_to_full_precision()
        return _kept_narrow(narrow)

    narrow = arguments.map(narrowed)
    narrow = narrow._replace(
        positional=map_leaves(narrow.positional, _single_if_float),
        keywords=map_leaves(narrow.keywords, _single_if_float),
    )
    with _frameworks.casting(_NARROWER):
        return reference(narrow)


def call_in(precision: Precision, reference: Callable[[Copies], Any], arguments: Copies) -> Any:
    """It may leave the frameworks' switches changed."""
    if precision is Precision.as_given:
        return reference(arguments)
    return (_in_double if precision is Precision.in_double else _in_float)(reference, arguments)
