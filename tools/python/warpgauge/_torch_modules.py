"""PyTorch's modules, as variants, as the reference and among the arguments."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch


def module_of(value: object) -> Any:
    """The module that it is, or whose method it is, or else None."""
    owner = getattr(value, "__self__", value)
    return owner if isinstance(owner, torch.nn.Module) else None


def parameters_of(value: object) -> dict[str, Any]:
    module = module_of(value)
    return {} if module is None else dict(module.named_parameters())


def counterparts(variant: object, reference: object) -> dict[str, Any]:
    """The variant's parameters under the reference's names: by name, or else in their order.

    It is empty if they do not match, or if either of the two has none.
    """
    ours, theirs = parameters_of(variant), parameters_of(reference)
    if ours.keys() == theirs.keys():
        return ours
    shapes = [[each.shape for each in named.values()] for named in (ours, theirs)]
    return dict(zip(theirs, ours.values(), strict=True)) if shapes[0] == shapes[1] else {}


def remark_on_weights(variant: object, reference: object) -> str:
    theirs = parameters_of(reference)
    for name, ours in counterparts(variant, reference).items():
        if torch.nn.parameter.is_lazy(ours) or torch.nn.parameter.is_lazy(theirs[name]):
            continue
        if ours is not theirs[name] and not torch.equal(ours, theirs[name].to(ours)):
            return (
                f"Its parameter {name!r} differs from the reference's; load_state_dict gives two "
                "modules the same weights"
            )
    return ""


@contextmanager
def keeping_buffers(values: Iterable[object]) -> Iterator[None]:
    modules = [module for module in map(module_of, values) if module is not None]
    kept = [
        (buffer, buffer.clone())
        for module in modules
        for buffer in module.buffers()
        if not torch.nn.parameter.is_lazy(buffer)
    ]
    try:
        yield
    finally:
        # After a fault in a kernel, there is no GPU left to restore them on.
        with torch.inference_mode(), suppress(RuntimeError):
            for buffer, before in kept:
                buffer.copy_(before)
