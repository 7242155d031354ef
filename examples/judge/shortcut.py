"""A candidate that passes an allclose on the problem's input, but overflows on larger values."""

import torch


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        powers = x.exp()
        return powers / powers.sum(-1, keepdim=True)
