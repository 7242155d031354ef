"""Checks and times GPU kernels from PyTorch, Triton and CuPy, and NumPy functions on the CPU."""

from warpgauge._compare import Tolerance, compare
from warpgauge._native import Results

__all__ = ["Results", "Tolerance", "compare"]
