"""The guides' Python programs do what the guides say. With no GPU, Triton interprets."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import warpgauge

torch = pytest.importorskip("torch")
pytest.importorskip("triton")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def python(tmp_path):
    def run(*arguments, status=0):
        interpret = {} if torch.cuda.is_available() else {"TRITON_INTERPRET": "1"}
        command = [sys.executable, "-B", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | interpret, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def test_all_norms_pass_on_their_own_input(python, tmp_path):
    python(EXAMPLES / "rms_norm.py")
    rows = warpgauge.Results.load(tmp_path / "results").rows
    assert [row["variant"] for row in rows] == ["eager", "chunked", "triton"]


def test_verify_finds_the_ignored_stride_and_passes_the_mended_function(python):
    assert "it ignores a stride" in python(EXAMPLES / "latent_bug.py")


def test_the_trip_is_timed_on_each_path(python, tmp_path):
    pytest.importorskip("pandas")
    python(EXAMPLES / "trip.py")
    rows = warpgauge.Results.load(tmp_path / "results").rows
    gpu_paths = ["device", "pinned", "pageable"] if torch.cuda.is_available() else []
    assert sorted(row["path"] for row in rows) == sorted(3 * ["cpu", *gpu_paths])


def test_judge_fails_the_shortcut_alone_and_reproducing_that_keeps_the_results(python, tmp_path):
    shutil.copytree(EXAMPLES / "judge", tmp_path, dirs_exist_ok=True)
    files = ["problem.py", "fused.py", "shortcut.py"]
    python("-m", "warpgauge", "judge", *files, "--budget", "10", status=1)
    (failure,) = warpgauge.Results.load(tmp_path / "results").failures
    assert (failure["variant"], failure["cause"]) == ("shortcut", "overflow")

    python(*shlex.split(failure["reproduce"])[1:], status=1)
    assert "fused" in [row["variant"] for row in warpgauge.Results.load(tmp_path / "results").rows]
