"""The same mistake gets the same cause as a C++ workload and as a NumPy function."""

import itertools
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import Function, failure

if "WARPGAUGE_TEST_PROGRAM" not in os.environ:
    pytest.skip("needs the program of tests/cli", allow_module_level=True)


def poke(array: Any, index: int) -> Any:
    """Writes one element, which may be out of bounds."""
    np.lib.stride_tricks.as_strided(array, (2,), (index * array.itemsize,))[1] = 0
    return array


def skips_17(x: Any) -> Any:
    return np.negative(x, out=np.empty_like(x), where=np.arange(len(x)) != 17)


def overruns_scratch(x: Any) -> Any:
    poke(np.empty(10, np.int8), 10)
    return -x


def changes_input(x: Any) -> Any:
    y = -x
    x[3] += 1
    return y


def throws(_x: Any) -> Any:
    raise RuntimeError("it gave up")


def only_once() -> Function:
    calls = itertools.count()
    return lambda x: -x if next(calls) == 0 else np.empty_like(x)


def replays() -> Function:
    answers: dict[int, Any] = {}
    return lambda x: answers.setdefault(x.ctypes.data, -x).copy()


# By the names of their twins in tests/cli/faulty.cpp.
MISTAKES = {
    "idles": (np.empty_like, "unwritten"),
    "skips-17": (skips_17, "later-call"),
    "spoils-17": (lambda x: poke(-x, 17), "wrong-value"),
    "trusts-scratch": (lambda x: np.empty_like(x) - x, "wrong-value"),
    "overruns": (lambda x: poke(-x, len(x) + 2), "out-of-bounds"),
    "underruns": (lambda x: poke(-x, -1), "out-of-bounds"),
    "overruns-scratch": (overruns_scratch, "out-of-bounds"),
    "changes-input": (changes_input, "changed-input"),
    "only-once": (only_once(), "later-call"),
    "replays": (replays(), "stale-answer"),
    "throws": (throws, "exception"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_both_fronts_find_the_same_cause(name: str, tmp_path: Path) -> None:
    function, cause = MISTAKES[name]
    x = np.random.default_rng(1).integers(10, 10**6, 100, dtype=np.int32)
    x[17] = 1  # Its answer looks like the first poison.
    assert failure(function, np.negative, (x,))["cause"] == cause

    program = os.environ["WARPGAUGE_TEST_PROGRAM"]
    subprocess.run([program, "run", "negate", "--variant", name, "--out", tmp_path], check=False)
    (in_cpp,) = json.loads((tmp_path / "results.json").read_text())["failures"]
    assert in_cpp["cause"] == cause
