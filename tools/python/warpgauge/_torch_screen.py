"""Lets a reference reject a varied input with an exception, where the GPU would assert."""

from contextlib import suppress
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from warpgauge._torch import Watching

# How the names begin of the operators that check their arguments' values inside a kernel.
_ASSERTING = (
    *("index", "gather", "scatter", "masked_scatter", "take", "put", "embedding"),
    *("nll_loss", "multi_margin", "multilabel", "binary_cross_entropy"),
    *("multinomial", "bernoulli", "poisson", "repeat_interleave", "assert_async"),
)


class Screen(Watching):
    """Runs each of those on the CPU first. An assert would leave the GPU unusable."""

    def __init__(self) -> None:
        super().__init__()
        self.most_elements = 0

    def __torch_dispatch__(
        self, operation: Any, _types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        options = options or {}
        tensors = [each for each in tree_leaves((arguments, options)) if torch.is_tensor(each)]
        asserts = operation.__name__.lstrip("_").startswith(_ASSERTING)
        if asserts and any(each.is_cuda for each in tensors):
            on_cpu = tree_map_only(
                torch.Tensor, lambda each: each.to("cpu", copy=True), (arguments, options)
            )
            with suppress(NotImplementedError):
                operation(*on_cpu[0], **on_cpu[1])
        result = operation(*arguments, **options)
        lengths = (each.numel() for each in tree_leaves(result) if torch.is_tensor(each))
        self.most_elements = max([self.most_elements, *lengths])
        return result
