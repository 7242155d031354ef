"""Runs a reference in float32 and in float64, since their difference sets the tolerance.

A reference often widens its arguments itself, as with `x.double()`. In float32 that is undone, or
it would show no error at all.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from warpgauge._arguments import is_array, map_arrays
from warpgauge._native import Precision

_WIDER = dict.fromkeys(["bfloat16", "float16", "float32"], "float64") | {"complex64": "complex128"}
_NARROWER = {"float64": "float32", "complex128": "complex64"}


def _cast(value: Any, types: dict[str, str]) -> Any:
    """An array in the type that `types` gives for its own. Anything else stays as it is."""
    wanted = types.get(str(value.dtype).removeprefix("torch.")) if is_array(value) else None
    if wanted is None:
        return value
    if hasattr(value, "astype"):
        return value.astype(wanted)
    return value.to(getattr(sys.modules["torch"], wanted))


def _kept_narrow(value: Any) -> Any:
    """A view of a NumPy or CuPy array whose `astype` goes no wider than float32."""
    if not is_array(value) or not hasattr(value, "astype"):
        return value
    base = type(value)

    def astype(array: Any, *arguments: Any, **options: Any) -> Any:
        result = base.astype(array, *arguments, **options)
        return base.astype(result, _NARROWER.get(str(result.dtype), result.dtype), copy=False)

    return value.view(value.dtype, type("Narrow", (base,), {"astype": astype}))


def _torch_casting(types: dict[str, str]) -> AbstractContextManager[Any]:
    """While this is active, every PyTorch operation has its arguments and its result cast."""
    torch = sys.modules.get("torch")
    if torch is None:
        return nullcontext()

    def call(
        _mode: Any, function: Any, _types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        arguments = [_cast(value, types) for value in arguments]
        options = {name: _cast(value, types) for name, value in (options or {}).items()}
        return _cast(function(*arguments, **options), types)

    mode = type("Casting", (torch.overrides.TorchFunctionMode,), {"__torch_function__": call})
    context: AbstractContextManager[Any] = mode()
    return context


def call_in(precision: Precision, reference: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if precision is Precision.as_given:
        return reference(*arguments)
    if precision is Precision.in_double:
        wide = map_arrays(arguments, lambda array, _name: _cast(array, _WIDER))
        try:
            return reference(*wide)
        except RuntimeError:
            # PyTorch does not multiply these by narrower tensors, such as a module's weights.
            with _torch_casting(_WIDER):
                return reference(*wide)
    narrow = map_arrays(arguments, lambda array, _name: _kept_narrow(_cast(array, _NARROWER)))
    with _torch_casting(_NARROWER):
        return reference(*narrow)
