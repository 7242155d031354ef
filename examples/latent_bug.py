"""Finds the bug in rms_norm.py's Triton function, which its own input does not show."""

import torch
from rms_norm import eager, fused, weight, x

import warpgauge


def mended(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return fused(x.contiguous(), weight.contiguous())


variants, inputs, reference = {"triton": fused}, (x, weight), eager
print(warpgauge.verify(variants, inputs, reference))

warpgauge.verify({"mended": mended}, inputs, reference).assert_passed()
