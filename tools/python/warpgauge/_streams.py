"""Puts the harness and the frameworks that the caller has imported on one stream."""

import functools
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from warpgauge._native import new_stream

# One for each GPU, because an allocator keeps a cache for every stream that it has seen.
_capture_stream = functools.cache(new_stream)


@contextmanager
def shared_stream(device: int, handle: int | None, captures: bool) -> Iterator[int]:
    """Makes one stream current in PyTorch and CuPy, and yields its handle.

    Without `handle`, it is whichever of their current streams is not the default one. A graph
    cannot be captured on the default stream, so with `captures` another stands in for that.
    """
    torch = sys.modules.get("torch")
    cupy = sys.modules.get("cupy")
    if torch is not None and not torch.cuda.is_available():
        torch = None

    with ExitStack() as stack:
        current = [0]
        if cupy is not None:
            stack.enter_context(cupy.cuda.Device(device))
            current.append(cupy.cuda.get_current_stream().ptr)
        if torch is not None:
            stack.enter_context(torch.cuda.device(device))
            current.append(torch.cuda.current_stream().cuda_stream)
        if handle is None:
            handle = next(filter(None, reversed(current)), 0)
        if handle == 0 and captures:
            handle = _capture_stream(device)

        if torch is not None and torch.cuda.current_stream().cuda_stream != handle:
            stream = torch.cuda.ExternalStream(handle) if handle else torch.cuda.default_stream()
            stack.enter_context(torch.cuda.stream(stream))
        if cupy is not None and cupy.cuda.get_current_stream().ptr != handle:
            if hasattr(cupy.cuda.Stream, "from_external"):  # CuPy 14 deprecates the other way.
                foreign = SimpleNamespace(__cuda_stream__=lambda: (0, handle))
                stack.enter_context(cupy.cuda.Stream.from_external(foreign))
            else:
                stack.enter_context(cupy.cuda.ExternalStream(handle))
        yield handle
