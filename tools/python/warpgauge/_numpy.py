"""NumPy, as a Framework of _frameworks.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy

from warpgauge._frameworks import Layout
from warpgauge._native import Allocator, restore_numpy


def owns(value: object) -> bool:
    return isinstance(value, numpy.ndarray)


def export_memory(array: Any) -> Any:
    return array


export_values = export_memory


def place_of(array: Any) -> object:
    return array.ctypes.data, array.shape, array.strides


def adopt(block: Any) -> Any:
    return block


def rebuild(original: Any, storage: Any, offset: int, layout: Layout | None) -> Any:
    shape, strides = layout or (original.shape, original.strides)
    plain = numpy.ndarray(shape, original.dtype, storage, offset, strides)
    copy = plain.view(type(original))
    if type(original) is not numpy.ndarray:
        copy.__array_finalize__(original)  # This brings what the subclass adds, such as a mask.
    copy.flags.writeable = original.flags.writeable
    return copy


def from_block(block: Any, dtype: Any, shape: list[int]) -> Any:
    return numpy.ndarray(shape, dtype, block)


def converted(array: Any, dtype: str) -> Any:
    return array.astype(dtype)


@contextmanager
def allocating_from(allocator: Allocator) -> Iterator[None]:
    handler = allocator.serve_numpy()
    try:
        yield
    finally:
        restore_numpy(handler)
