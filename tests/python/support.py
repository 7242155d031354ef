"""What the package's tests share."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import pytest

import warpgauge

Function = Callable[..., Any]

# A script's background job starts with SIGINT ignored, and the tests of Ctrl-C need it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def failure(wrong: Function, right: Function, inputs: tuple[Any, ...], **options: Any) -> Any:
    """How `wrong` fails. It must get no time, and must not harm the right variants around it."""
    options.setdefault("reference", right)
    variants = {"before": right, "wrong": wrong, "after": right}
    results = warpgauge.compare(variants, inputs, **options)
    assert [row["variant"] for row in results.rows] == ["before", "after"], results
    assert [failure["variant"] for failure in results.failures] == ["wrong"], results
    return results.failures[0]


def diagnosis(wrong: Function, right: Function, inputs: tuple[Any, ...], **options: Any) -> str:
    return failure(wrong, right, inputs, **options)["message"]


def run_python(program: str, **options: Any) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def passes(variant: Function, inputs: tuple[Any, ...], reference: Function, **options: Any) -> Any:
    """The row of a variant that must be right."""
    results = warpgauge.compare({"mine": variant}, inputs, reference, **options)
    assert len(results.rows) == 1, results
    return results.rows[0]


def gpu_frameworks() -> tuple[ModuleType, ModuleType]:
    """PyTorch and CuPy. Without them, Triton or a GPU, the calling file is skipped.

    Under `--require-gpu` it fails instead.
    """
    try:
        import cupy
        import torch
        import triton  # noqa: F401

        torch.cuda.init()
    except (ImportError, RuntimeError, AssertionError) as error:
        if os.environ.get("WARPGAUGE_REQUIRE_GPU"):
            raise
        pytest.skip(f"needs PyTorch, Triton, CuPy and a GPU: {error}", allow_module_level=True)
    return torch, cupy
