"""Finds the size from which the GPU beats the CPU, once the data has to travel."""

import pandas
import torch

import warpgauge


def log_gamma(x: torch.Tensor) -> torch.Tensor:
    return torch.lgamma(x)


def inputs(device: str) -> dict[str, tuple[torch.Tensor]]:
    return {f"2^{k}": (torch.rand(2**k, device=device) + 3,) for k in (10, 16, 22)}


variants = {"torch": log_gamma}
results = warpgauge.compare(variants, inputs("cpu"), log_gamma)
if torch.cuda.is_available():
    results += warpgauge.compare(
        variants, inputs("cuda"), log_gamma, paths=["device", "pinned", "pageable"]
    )
results.assert_passed()

seconds = pandas.DataFrame(results.rows).pivot(
    index="input", columns="path", values="median_seconds"
)
print((1e6 * seconds).round(1).reindex(list(inputs("cpu"))))
results.save("results")
