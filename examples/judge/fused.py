"""A candidate that is right."""

import torch


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.softmax(x, -1)
