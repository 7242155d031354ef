"""Checks and times GPU kernels from PyTorch, Triton and CuPy, and NumPy functions on the CPU."""

from warpgauge._arguments import Args
from warpgauge._compare import compare
from warpgauge._native import Gate, Results
from warpgauge._tolerance import Tolerance
from warpgauge._verify import vary, verify

__all__ = ["Args", "Gate", "Results", "Tolerance", "compare", "vary", "verify"]
