"""PyTorch, as a GpuFramework of _frameworks.py."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.dlpack import to_dlpack

from warpgauge._frameworks import Layout
from warpgauge._native import Allocator

aten = torch.ops.aten
_MAKE_UNSET = {
    *(aten.empty, aten.empty_like, aten.empty_strided, aten.empty_permuted),
    *(aten.new_empty, aten.new_empty_strided),
}
# A kernel may add to such a tensor, or work on it in place.
_MAKE_FILLED = {
    *(aten.zeros, aten.zeros_like, aten.new_zeros, aten.ones, aten.ones_like, aten.new_ones),
    *(aten.full, aten.full_like, aten.new_full, aten.clone),
}
# A kernel may work in place on any other result too, but a whole network could not afford a block
# for each.
_MOST_OTHER_RESULTS = 32


def owns(value: object) -> bool:
    return isinstance(value, torch.Tensor)


def _has_plain_memory(tensor: Any) -> bool:
    return bool(
        type(tensor).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
        and tensor.layout is torch.strided
        and not (
            tensor.is_nested or tensor.is_quantized or tensor.is_meta or tensor._is_zerotensor()
        )
        and (tensor.numel() == 0 or tensor.untyped_storage().nbytes() > 0)
    )


def _detached(tensor: Any) -> Any:
    if not _has_plain_memory(tensor):
        raise BufferError(
            f"this {type(tensor).__name__} does not hold its elements in plain memory"
        )
    return tensor.detach()


def _with_lazy_bits_flipped(tensor: Any, conjugate: bool, negative: bool) -> Any:
    tensor = tensor.conj() if conjugate else tensor
    return torch._neg_view(tensor) if negative else tensor


def export_memory(array: Any) -> Any:
    return to_dlpack(_with_lazy_bits_flipped(_detached(array), array.is_conj(), array.is_neg()))


def export_values(array: Any) -> Any:
    return to_dlpack(_detached(array).resolve_conj().resolve_neg())


def place_of(array: Any) -> object:
    return _detached(array).data_ptr(), tuple(array.shape), array.stride()


def adopt(block: Any) -> Any:
    return torch.from_dlpack(block).untyped_storage()


def _laid_out_like(original: Any, storage: Any, offset: int, layout: Layout | None) -> Any:
    size = original.element_size()
    shape, strides = original.shape, original.stride()
    if layout is not None:
        shape, strides = layout.shape, [stride // size for stride in layout.strides]
    tensor = torch.empty(0, dtype=original.dtype, device=original.device)
    return tensor.set_(storage, offset // size, shape, strides)


def rebuild(original: Any, storage: Any, offset: int, layout: Layout | None) -> Any:
    copy = _laid_out_like(original, storage, offset, layout)
    copy = _with_lazy_bits_flipped(copy, original.is_conj(), original.is_neg())
    if type(original) is not torch.Tensor:
        copy = copy.as_subclass(type(original))
    for name, value in vars(original).items():
        vars(copy)[name] = value.clone() if owns(value) else value
    return copy.requires_grad_(original.requires_grad)


def from_block(block: Any, dtype: Any, shape: list[int]) -> Any:
    bytes = torch.from_dlpack(block)
    return bytes.new_empty(0, dtype=dtype).set_(bytes.untyped_storage(), 0, shape)


def converted(array: Any, dtype: str) -> Any:
    """It is a leaf too, so that `backward` gives it a gradient."""
    return array.detach().to(getattr(torch, dtype)).requires_grad_(array.requires_grad)


class Watching(TorchDispatchMode):  # type: ignore[misc]
    """Sees each operator, and leaves compiled code as it is."""

    supports_higher_order_operators = True

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        """Otherwise torch.compile would give up, and eager code would be checked and timed."""
        return True


class _Guarding(Watching):
    """Moves each new tensor to a guarded block, before anybody has it."""

    def __init__(self, allocator: Allocator) -> None:
        super().__init__()
        self._allocator = allocator
        self._other_results = 0

    def __torch_dispatch__(
        self, operation: Any, _types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        # Within a mode these are off, so an operator's own steps would ignore a lazy bit.
        switch, keys = torch._C._SetExcludeDispatchKeyGuard, torch.DispatchKey
        with switch(keys.Conjugate, False), switch(keys.Negative, False):
            return self._run(operation, arguments, options or {})

    def _run(self, operation: Any, arguments: Any, options: Any) -> Any:
        family = getattr(operation, "overloadpacket", None)
        if family is not None and operation.namespace != "aten":
            return self._enter_custom(operation, arguments, options)
        may_grow = arguments[:1] if family in (aten.resize_, aten.resize_as_) else options.values()
        made = _with_room_to_grow(may_grow, lambda: operation(*arguments, **options))
        if (family in _MAKE_UNSET or family in _MAKE_FILLED) and "out" not in options:
            return self._guarded(made, keeps_values=family in _MAKE_FILLED)
        if family is None or self._other_results >= _MOST_OTHER_RESULTS:
            return made
        involved = [each for each in tree_leaves((arguments, options, made)) if owns(each)]
        if not all(_is_ordinary(each) for each in involved):
            return made
        users = Counter(each.untyped_storage().data_ptr() for each in involved)

        def unless_shared(result: Any) -> Any:
            if users[result.untyped_storage().data_ptr()] > 1:
                return result
            self._other_results += 1
            return self._guarded(result, keeps_values=True)

        return tree_map_only(torch.Tensor, unless_shared, made)

    def _guarded(self, made: Any, keeps_values: bool) -> Any:
        block = self._block_for(made)
        if block is None:
            return made
        storage = adopt(block)
        if keeps_values:
            storage.copy_(made.untyped_storage())
        return _laid_out_like(made, storage, made.storage_offset() * made.element_size(), None)

    def _enter_custom(self, operation: Any, arguments: Any, options: Any) -> Any:
        """A custom operator allocates its outputs inside, where a mode is usually switched off."""
        tensors = [each for each in tree_leaves((arguments, options)) if owns(each)]
        if not tensors or not all(_is_ordinary(each) for each in tensors):
            return operation(*arguments, **options)
        keys = torch.DispatchKey
        backend = keys.CUDA if any(each.is_cuda for each in tensors) else keys.CPU
        with self:
            return operation.redispatch(torch.DispatchKeySet(backend), *arguments, **options)

    def _block_for(self, made: Any) -> Any:
        if not _is_ordinary(made) or made.numel() == 0 or made.is_conj() or made.is_neg():
            return None
        # Pinned or mapped memory has a purpose of its own.
        if made.is_pinned() or not made.untyped_storage().resizable():
            return None
        if made.is_cuda and (made.device.index != self._allocator.device or _is_for_a_graph()):
            return None
        size = made.untyped_storage().nbytes()
        return self._allocator.allocate(size, made.element_size(), made.is_cuda)


def _is_for_a_graph() -> bool:
    """Such a tensor must be in the graph's pool, also while torch.compile warms up."""
    trees = sys.modules.get("torch._inductor.cudagraph_trees")
    manager = trees and trees.get_manager(torch.cuda.current_device(), create_if_none_exists=False)
    is_warming_up = manager and manager.stream == torch.cuda.current_stream()
    return bool(is_warming_up or torch.cuda.is_current_stream_capturing())


def _is_ordinary(tensor: Any) -> bool:
    return _has_plain_memory(tensor) and bool(tensor.is_cuda or tensor.is_cpu)


def _with_room_to_grow(outputs: Iterable[Any], operate: Callable[[], Any]) -> Any:
    """A guarded block cannot grow, so an output that has to moves to PyTorch's own memory."""
    fixed = [
        (each, each.storage_offset(), each.shape, each.stride())
        for each in outputs
        if owns(each) and _is_ordinary(each) and not each.untyped_storage().resizable()
    ]
    try:
        return operate()
    except RuntimeError:
        if not fixed:
            raise
    for tensor, *layout in fixed:
        tensor.set_(tensor.untyped_storage().clone(), *layout)
    return operate()


def allocating_from(allocator: Allocator) -> Any:
    return _Guarding(allocator)


def has_gpu() -> bool:
    return bool(torch.cuda.is_available())


def using_device(device: int) -> Any:
    return torch.cuda.device(device)


def current_stream() -> int:
    return int(torch.cuda.current_stream().cuda_stream)


def using_stream(handle: int) -> Any:
    stream = torch.cuda.ExternalStream(handle) if handle else torch.cuda.default_stream()
    return torch.cuda.stream(stream)


def release_cache() -> int:
    before = torch.cuda.memory_reserved()
    torch.cuda.empty_cache()
    return int(before - torch.cuda.memory_reserved())


@contextmanager
def watching_memory() -> Iterator[Callable[[], int]]:
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    yield lambda: int(torch.cuda.max_memory_allocated() - before)


def is_profiling() -> bool:
    return bool(torch.autograd.profiler._is_profiler_enabled or torch.autograd._profiler_enabled())


@contextmanager
def capturing() -> Iterator[Any]:
    """The allocator must know of a capture, and gives it a pool that lasts as long as `graph`."""
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin(capture_error_mode="thread_local")
    try:
        yield graph
    finally:
        graph.capture_end()
