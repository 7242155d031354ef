"""A problem in KernelBench's form."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        top = x.amax(-1, keepdim=True)
        powers = (x - top).exp()
        return powers / powers.sum(-1, keepdim=True)


def get_inputs() -> list[torch.Tensor]:
    return [torch.randn(4096, 1024)]


def get_init_inputs() -> list[object]:
    return []
