"""Checks and times RMSNorm in plain PyTorch and in Triton.

With no GPU, set TRITON_INTERPRET=1. The checks then hold, but Triton's times mean nothing.
"""

import torch
import triton
import triton.language as tl

import warpgauge


def eager(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-5) * weight


def chunked(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return torch.cat([eager(rows, weight) for rows in x.split(256)])


@triton.jit  # type: ignore[untyped-decorator]
def normalise_row(  # type: ignore[no-untyped-def]
    y: tl.tensor, x: tl.tensor, weight: tl.tensor, columns: tl.int32, block: tl.constexpr
):
    column = tl.arange(0, block)
    inside = column < columns
    at = tl.program_id(0).to(tl.int64) * columns + column
    row = tl.load(x + at, mask=inside, other=0)
    scale = tl.rsqrt(tl.sum(row * row) / columns + 1e-5)
    tl.store(y + at, row * scale * tl.load(weight + column, mask=inside), mask=inside)


def fused(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """It takes its tensors for contiguous, which is the bug that latent_bug.py finds."""
    rows, columns = x.shape
    y = x.new_empty(rows, columns)
    normalise_row[(rows,)](y, x, weight, columns, triton.next_power_of_2(columns))
    return y


device, rows = ("cuda", 8192) if torch.cuda.is_available() else ("cpu", 16)
x = torch.randn(rows, 768, device=device)
weight = torch.randn(768, device=device)

if __name__ == "__main__":
    variants = {"eager": eager, "chunked": chunked, "triton": fused}
    results = warpgauge.compare(variants, inputs=(x, weight), reference=eager, bytes=2 * x.nbytes)
    print(results)
    results.save("results")
    results.assert_passed()
