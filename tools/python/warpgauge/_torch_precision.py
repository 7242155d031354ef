"""What decides the precision of PyTorch's operations: its switches, and their arguments' types."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_leaves, tree_map_only


class _Switch(NamedTuple):
    get: Callable[[], Any]
    set: Callable[[Any], Any]
    exact: Any = None
    """The setting that costs no precision, if it has one."""

    def read(self) -> Any:
        try:
            return self.get()
        except (AttributeError, RuntimeError):
            # This release lacks the switch, or a newer one for TF32 has overruled it.
            return None


def _flag(path: str, exact: Any = None) -> _Switch:
    *parents, name = path.split(".")

    def owner() -> Any:
        found: Any = torch.backends
        for parent in parents:
            found = getattr(found, parent)
        return found

    return _Switch(lambda: getattr(owner(), name), lambda to: setattr(owner(), name, to), exact)


def _attention(getter: str, setter: str, exact: Any = None) -> _Switch:
    owner = torch.backends.cuda
    return _Switch(lambda: getattr(owner, getter)(), lambda to: getattr(owner, setter)(to), exact)


def _autocast(device: str) -> list[_Switch]:
    enabled = (
        partial(torch.is_autocast_enabled, device),
        partial(torch.set_autocast_enabled, device),
    )
    dtype = partial(torch.get_autocast_dtype, device), partial(torch.set_autocast_dtype, device)
    return [_Switch(*enabled, False), _Switch(*dtype)]


# Setting one may set some that come after it.
_SWITCHES = [
    _Switch(torch.get_float32_matmul_precision, torch.set_float32_matmul_precision, "highest"),
    _flag("cudnn.allow_tf32", False),
    *(_flag(f"{part}fp32_precision") for part in ("", "cudnn.", "mkldnn.")),
    *(
        _flag(f"{part}.fp32_precision", "ieee")
        for part in (
            "cuda.matmul",
            "cudnn.conv",
            "cudnn.rnn",
            "mkldnn.matmul",
            "mkldnn.conv",
            "mkldnn.rnn",
        )
    ),
    _flag("cuda.matmul.allow_fp16_reduced_precision_reduction", False),
    _flag("cuda.matmul.allow_bf16_reduced_precision_reduction", False),
    _flag("cuda.matmul.allow_fp16_accumulation", False),
    _attention("fp16_bf16_reduction_math_sdp_allowed", "allow_fp16_bf16_reduction_math_sdp", False),
    *(
        _attention(f"{kind}_sdp_enabled", f"enable_{kind}_sdp")
        for kind in ("flash", "mem_efficient", "cudnn", "math")
    ),
    _Switch(lambda: sys.float_info.min / 2 == 0, torch.set_flush_denormal, False),
    *_autocast("cuda"),
    *_autocast("cpu"),
    _Switch(torch.get_default_dtype, torch.set_default_dtype),
]


def switches() -> list[Any]:
    return [switch.read() for switch in _SWITCHES]


def set_switches(settings: list[Any]) -> None:
    for switch, wanted in zip(_SWITCHES, settings, strict=True):
        if wanted is not None and switch.read() != wanted:
            switch.set(wanted)


def switch_to_full_precision() -> None:
    set_switches([None if switch.read() is None else switch.exact for switch in _SWITCHES])


def _works_in_place(function: Any) -> bool:
    name = getattr(function, "__name__", "")
    return name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))


class Casting(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Keeps the work on a reference's arguments in the types that they were cast to."""

    def __init__(self, types: dict[str, str]) -> None:
        super().__init__()
        self._types = {getattr(torch, old): getattr(torch, new) for old, new in types.items()}
        self._narrows = torch.float64 in self._types
        self._has_narrowed = False

    def _cast(self, tensor: Any) -> Any:
        return tensor.to(self._types.get(tensor.dtype, tensor.dtype))

    def __torch_function__(
        self, function: Any, _types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        options = options or {}
        if function is torch.autograd.grad:  # A cast copy of a weight would be in no graph.
            return function(*arguments, **options)
        tensors = [each for each in tree_leaves((arguments, options)) if torch.is_tensor(each)]
        is_wide = any(each.dtype in (torch.float64, torch.complex128) for each in tensors)
        # A tensor from elsewhere, such as a weight, is only cast where it meets a wide one. So its
        # views stay views, and what is written to it is not lost.
        if is_wide and not _works_in_place(function) and "out" not in options:
            arguments, options = tree_map_only(torch.Tensor, self._cast, (arguments, options))
        result = function(*arguments, **options)
        if not torch.is_tensor(result) or any(result is each for each in tensors):
            return result
        if self._narrows:
            return self._narrowed(result, is_wide)
        # A shorter type is the reference's own rounding, which stays.
        is_ours = (is_wide or not tensors) and result.dtype in (torch.float32, torch.complex64)
        return self._cast(result) if is_ours else result

    def _narrowed(self, result: Any, was_wide: bool) -> Any:
        # Whoever asks for float64 has not agreed to TF32.
        if (was_wide or result.dtype in self._types) and not self._has_narrowed:
            self._has_narrowed = True
            switch_to_full_precision()
        return self._cast(result)
