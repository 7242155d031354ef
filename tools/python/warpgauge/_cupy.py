"""CuPy, as a GpuFramework of _frameworks.py."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import cupy

from warpgauge._frameworks import Layout
from warpgauge._native import Allocator, allocate_for_graph


def owns(value: object) -> bool:
    return isinstance(value, cupy.ndarray)


def export_memory(array: Any) -> Any:
    return array


export_values = export_memory


def place_of(array: Any) -> object:
    return array.data.ptr, array.shape, array.strides


def adopt(block: Any) -> Any:
    return cupy.from_dlpack(block).data


def rebuild(original: Any, storage: Any, offset: int, layout: Layout | None) -> Any:
    shape, strides = layout or (original.shape, original.strides)
    copy = cupy.ndarray(tuple(shape), original.dtype, storage + offset, tuple(strides))
    return copy if type(original) is cupy.ndarray else copy.view(type=type(original))


def from_block(block: Any, dtype: Any, shape: list[int]) -> Any:
    return cupy.ndarray(shape, dtype, adopt(block))


def converted(array: Any, dtype: str) -> Any:
    return array.astype(dtype)


def allocating_from(allocator: Allocator) -> Any:
    usual = cupy.cuda.get_allocator()

    def allocate(size: int) -> Any:
        can_guard = (
            size > 0
            and cupy.cuda.get_device_id() == allocator.device
            and not cupy.cuda.get_current_stream().is_capturing()
        )
        block = allocator.allocate(size, 1, True) if can_guard else None
        return usual(size) if block is None else adopt(block)

    return cupy.cuda.using_allocator(allocate)


def has_gpu() -> bool:
    return True


def using_device(device: int) -> Any:
    return cupy.cuda.Device(device)


def current_stream() -> int:
    return int(cupy.cuda.get_current_stream().ptr)


def using_stream(handle: int) -> Any:
    if hasattr(cupy.cuda.Stream, "from_external"):  # CuPy 14 deprecates the other way.
        return cupy.cuda.Stream.from_external(SimpleNamespace(__cuda_stream__=lambda: (0, handle)))
    return cupy.cuda.ExternalStream(handle)


def release_cache() -> int:
    pool = cupy.get_default_memory_pool()
    before = pool.total_bytes()
    pool.free_all_blocks()
    return int(before - pool.total_bytes())


class _PeakMemory(cupy.cuda.MemoryHook):  # type: ignore[misc]
    name = "warpgauge"
    in_use = peak = 0

    def malloc_postprocess(self, mem_size: int, **_others: int) -> None:
        self.in_use += mem_size
        self.peak = max(self.peak, self.in_use)

    def free_postprocess(self, mem_size: int, **_others: int) -> None:
        self.in_use -= mem_size


@contextmanager
def watching_memory() -> Iterator[Callable[[], int]]:
    hook = _PeakMemory()
    with hook:
        yield lambda: hook.peak


@contextmanager
def capturing() -> Iterator[Any]:
    """A replay writes to memory that the call has freed, so no other code may be given that."""
    device = cupy.cuda.get_device_id()
    pool = cupy.cuda.MemoryPool(lambda size: adopt(allocate_for_graph(size, device)))
    with cupy.cuda.using_allocator(pool.malloc):
        yield pool
