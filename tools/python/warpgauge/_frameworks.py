"""Reaches the frameworks that the caller has imported. Each has a file of its own."""

import copy
import functools
import importlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, NamedTuple, Protocol, cast

from warpgauge._native import Allocator, new_stream, wait_for_gpu


class Layout(NamedTuple):
    shape: Sequence[int]
    strides: Sequence[int]
    """In bytes."""


class Framework(Protocol):
    """What each of those files defines."""

    def owns(self, value: object) -> bool: ...

    def export_memory(self, array: Any) -> Any:
        """Something that DLPack carries, on the array's own memory."""

    def export_values(self, array: Any) -> Any:
        """The same, but with any lazy operation applied, which may take a copy."""

    def place_of(self, array: Any) -> object:
        """It is equal for two arrays if they are the same elements of the same memory."""

    def adopt(self, block: Any) -> Any:
        """The framework's handle on a block of the engine's memory."""

    def rebuild(self, original: Any, storage: Any, offset: int, layout: Layout | None) -> Any:
        """An array like `original`, whose first element is `offset` bytes into such a storage.

        Without a `layout`, it has the original's.
        """

    def from_block(self, block: Any, dtype: Any, shape: list[int]) -> Any:
        """A dense array on a block of the engine's memory."""

    def converted(self, array: Any, dtype: str) -> Any:
        """A copy in that type, which the reference can treat as it does the original."""

    def allocating_from(self, allocator: Allocator) -> AbstractContextManager[Any]:
        """While this is active, new arrays get poison and guard bands."""


class GpuFramework(Framework, Protocol):
    def has_gpu(self) -> bool: ...

    def using_device(self, device: int) -> AbstractContextManager[Any]: ...

    def current_stream(self) -> int: ...

    def using_stream(self, handle: int) -> AbstractContextManager[Any]: ...

    def release_cache(self) -> int:
        """Frees the memory that its allocator keeps for reuse, and returns how much that was."""

    def watching_memory(self) -> AbstractContextManager[Callable[[], int]]:
        """Yields a function that gives the most further bytes that have been in use since."""

    def capturing(self) -> AbstractContextManager[Any]:
        """Prepares for a capture on the current stream, and yields the graph's own memory."""


def _imported(*names: str) -> list[Any]:
    return [_adapter(name) for name in names if sys.modules.get(name) is not None]


@functools.cache
def _adapter(name: str) -> Any:
    return importlib.import_module(f"warpgauge._{name}")


def _all() -> list[Framework]:
    return _imported("numpy", "cupy", "torch")


def _on_gpu() -> list[GpuFramework]:
    """PyTorch is last, so its stream has the last word, and its capture begins last."""
    return [each for each in cast(list[GpuFramework], _imported("cupy", "torch")) if each.has_gpu()]


# Only PyTorch has switches, and only its operations can be intercepted.
Settings = list[Any] | None


def _if_torch(name: str) -> Any:
    return _adapter(name) if sys.modules.get("torch") is not None else None


def _torch_precision() -> Any:
    return _if_torch("torch_precision")


def switches() -> Settings:
    adapter = _torch_precision()
    return None if adapter is None else list(adapter.switches())


def set_switches(settings: Settings) -> None:
    if settings is not None:
        _torch_precision().set_switches(settings)


def switch_to_full_precision() -> None:
    if adapter := _torch_precision():
        adapter.switch_to_full_precision()


def casting(types: dict[str, str]) -> AbstractContextManager[Any]:
    """While this is active, work on float64 arrays stays in the type that `types` leads to."""
    adapter = _torch_precision()
    return nullcontext() if adapter is None else adapter.Casting(types)


def keeping_buffers(values: Iterable[object]) -> AbstractContextManager[Any]:
    """Gives the modules among them their buffers back, such as a batch norm's statistics."""
    adapter = _if_torch("torch_modules")
    return nullcontext() if adapter is None else adapter.keeping_buffers(values)


def remark_on_weights(variant: object, reference: object) -> str:
    """What to say of a wrong variant, if it is a module with other weights than the reference."""
    adapter = _if_torch("torch_modules")
    return "" if adapter is None else str(adapter.remark_on_weights(variant, reference))


def owner_of(value: object) -> Framework | None:
    return next((each for each in _all() if each.owns(value)), None)


def _is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def starts_late(array: Any) -> bool:
    """Whether its storage has elements before it. Only a tensor shows its storage to a kernel."""
    return _is_tensor(array) and bool(array.storage_offset() > 0)


def spare_copy(array: Any) -> Any:
    if _is_tensor(array):
        return array.detach().clone().requires_grad_(array.requires_grad)
    return copy.copy(array)


def screened(call: Callable[[], Any]) -> int:
    """Makes the call with no asserts on the GPU. Returns its largest tensor's length, or zero."""
    adapter = _if_torch("torch_screen")
    if adapter is None:
        return 0
    with adapter.Screen() as screen:
        call()
    return int(screen.most_elements)


def release_caches() -> int:
    return sum(framework.release_cache() for framework in _on_gpu())


def is_out_of_memory(error: Exception) -> bool:
    """PyTorch's exception is no MemoryError, but has the same name as CuPy's."""
    return isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"


@contextmanager
def allocating_from(allocator: Allocator) -> Iterator[None]:
    with ExitStack() as stack:
        for framework in _all():
            stack.enter_context(framework.allocating_from(allocator))
        yield


@contextmanager
def capturing() -> Iterator[list[Any]]:
    with ExitStack() as stack:
        yield [stack.enter_context(framework.capturing()) for framework in _on_gpu()]


@contextmanager
def watching_memory() -> Iterator[Callable[[], int]]:
    with ExitStack() as stack:
        peaks = [stack.enter_context(framework.watching_memory()) for framework in _on_gpu()]
        yield lambda: sum(peak() for peak in peaks)


def has_idle_profiler() -> bool:
    """Triton's profiler does not tell whether it is at work."""
    adapter = _if_torch("torch")
    return not (adapter is None or adapter.is_profiling() or "triton.profiler" in sys.modules)


# They are shared, because an allocator keeps a cache for every stream that it has seen.
own_stream = functools.cache(new_stream)


@contextmanager
def shared_stream(device: int, handle: int | None) -> Iterator[int]:
    """Makes one stream current in every framework, and yields its handle.

    Without `handle`, it is whichever of their current streams is not the default one.
    """
    frameworks = _on_gpu()
    with ExitStack() as stack:
        for framework in frameworks:
            stack.enter_context(framework.using_device(device))
        if handle is None:
            handle = next(filter(None, (each.current_stream() for each in reversed(frameworks))), 0)
        for framework in frameworks:
            if framework.current_stream() != handle:
                stack.enter_context(framework.using_stream(handle))
        # The caller's own work may be on another stream, before and afterwards.
        wait_for_gpu(device)
        stack.callback(wait_for_gpu, device)
        yield handle
