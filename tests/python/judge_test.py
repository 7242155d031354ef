"""`python -m warpgauge judge`, on whichever device PyTorch has."""

import signal
import subprocess
import sys

import pytest

import warpgauge

pytest.importorskip("torch")

PROBLEM = """
import torch

class Model(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.randn(width))
        self.dropout = torch.nn.Dropout(0.5)

    def forward(self, x):
        return self.dropout(torch.relu(x) * self.weight)

def get_inputs():
    return [torch.rand(16, 24)]

def get_init_inputs():
    return [24]
"""

CANDIDATE = """
import ctypes, os, sys, torch

class ModelNew(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.randn(width))

    def forward(self, x):
        {}
"""

RIGHT = CANDIDATE.format("return x.clamp_min(0) * self.scale")
ENDLESS = CANDIDATE.format("while True: pass")

# Each file's text, its cause and a part of its message.
WRONG = {
    "latent": (CANDIDATE.format("return x * self.scale"), "sign", "another sign"),
    "segfault": (CANDIDATE.format("ctypes.string_at(0)"), "process-died", "Segmentation fault"),
    "odd-signal": (CANDIDATE.format("os.kill(os.getpid(), 35)"), "process-died", "signal"),
    "exit": (CANDIDATE.format("os._exit(0)"), "process-died", "status 0"),
    "system-exit": (CANDIDATE.format("sys.exit(0)"), "exception", "SystemExit"),
    "syntax <b>": ("class ModelNew(:", "exception", "SyntaxError"),
    "empty": ("", "exception", "does not define ModelNew"),
    "raises": (CANDIDATE.format("raise KeyError('lost')"), "exception", "'lost' (raises.py:"),
}


def command_for(folder, candidates, *options, problem=PROBLEM):
    (folder / "problem.py").write_text(problem)
    for name, text in candidates.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    files = [f"{name}.py" for name in candidates]
    return [sys.executable, "-m", "warpgauge", "judge", "problem.py", *files, *options]


def run(command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_each_candidate_gets_a_verdict_and_only_right_ones_a_time(tmp_path):
    as_saved_on_windows = "\ufeff" + RIGHT.replace("\n", "\r\n")
    wrong = {name: text for name, (text, _, _) in WRONG.items()}
    candidates = {"first": RIGHT, **wrong, "last": as_saved_on_windows}
    done = run(command_for(tmp_path, candidates, "--out", "out"), tmp_path)
    assert done.returncode == 1, done.stderr

    results = warpgauge.Results.load(tmp_path / "out")
    assert [row["variant"] for row in results.rows] == ["reference", "first", "last"]
    failures = {each["variant"]: each for each in results.failures}
    assert failures.keys() == WRONG.keys()
    for name, (_, cause, words) in WRONG.items():
        assert (failures[name]["cause"], words in failures[name]["message"]) == (cause, True)
    assert "reference" in done.stdout.split("Failed")[0]
    assert "[verified 10/10]" in done.stderr
    assert "warpgauge.vary(" in (tmp_path / "out/logs/latent.log").read_text()
    for name in ("results.json", "report.html"):
        assert str(tmp_path) not in (tmp_path / "out" / name).read_text()


def test_a_reference_that_was_slow_at_first_flatters_no_candidate(tmp_path):
    pause = 0.02
    slow_in_first_process = f"""
import pathlib, time
if not pathlib.Path("seen").exists():
    pathlib.Path("seen").touch()
    plain = Model.forward
    Model.forward = lambda self, x: time.sleep({pause}) or plain(self, x)
"""
    problem = PROBLEM + slow_in_first_process
    done = run(command_for(tmp_path, {"mine": RIGHT}, problem=problem), tmp_path)
    assert done.returncode == 0, done.stderr
    reference, mine = warpgauge.Results.load(tmp_path / "results").rows
    assert (reference["variant"], mine["variant"]) == ("reference", "mine")
    assert reference["median_seconds"] < pause


def test_a_hang_costs_one_row(tmp_path):
    candidates = {"in-call": ENDLESS, "in-import": "while True: pass"}
    options = ("--timeout", "4", "--budget", "1", "--jobs", "2")
    assert run(command_for(tmp_path, candidates, *options), tmp_path).returncode == 1
    failures = warpgauge.Results.load(tmp_path / "results").failures
    assert {each["variant"]: each["status"] for each in failures} == dict.fromkeys(
        candidates, "timeout"
    )


def test_shards_merge_into_the_whole_run(tmp_path):
    for index in "12":
        options = ("--shard", f"{index}/2", "--out", index, "--stress", "signs")
        done = run(command_for(tmp_path, {"b": RIGHT, "a": RIGHT}, *options), tmp_path)
        assert done.returncode == 0, done.stderr
    merge = [sys.executable, "-m", "warpgauge", "merge", "--out", "whole"]
    assert run([*merge, "1"], tmp_path).returncode == 1
    assert run([*merge, "2", "1"], tmp_path).returncode == 0
    rows = warpgauge.Results.load(tmp_path / "whole").rows
    assert [row["variant"] for row in rows] == ["reference", "a", "reference", "b"]


def test_what_a_candidate_refused_is_noted(tmp_path):
    rigid = CANDIDATE.format("return x.reshape(16, 24).relu() * self.scale")
    assert run(command_for(tmp_path, {"rigid": rigid}, "--stress=shapes"), tmp_path).returncode == 0
    notes = warpgauge.Results.load(tmp_path / "results").notes
    assert any(note.startswith("rigid was not checked on") for note in notes)


def test_a_candidate_that_was_short_of_memory_is_verified_again(tmp_path):
    crowded_at_first = """
import pathlib
is_crowded = not pathlib.Path("seen").exists()
pathlib.Path("seen").touch()
"""
    body = "if is_crowded and x.min() < 0: raise MemoryError\n        return x * self.scale"
    candidates = {"latent": CANDIDATE.format(body) + crowded_at_first, "right": RIGHT}
    done = run(command_for(tmp_path, candidates, "--stress=signs", "--jobs=2"), tmp_path)
    assert "[verified 2/2] latent: FAILED (sign)" in done.stderr


def test_a_large_problem_gets_a_shorter_batch(tmp_path):
    options = ("--largest", "100", "--stress", "signs")
    assert run(command_for(tmp_path, {"mine": RIGHT}, *options), tmp_path).returncode == 0
    results = warpgauge.Results.load(tmp_path / "results")
    assert [row["shape"] for row in results.rows] == ["4x24", "4x24"]
    assert any("16 was cut to 4" in note for note in results.notes)


def test_an_interrupted_run_keeps_its_verdicts(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    command = command_for(tmp_path, {"empty": "", "endless": ENDLESS})
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert any("empty: FAILED" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    failures = warpgauge.Results.load(tmp_path / "results").failures
    assert [each["variant"] for each in failures] == ["empty"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "missing.py is not a file"),
        (["mine.py"], "two variants would have the name 'mine'"),
        (["--shard", "3/2"], "I from 1 to N"),
        (["--skip", "layout"], "did you mean 'layouts'"),
    ],
)
def test_bad_usage_blames_no_candidate(tmp_path, arguments, message):
    done = run(command_for(tmp_path, {"mine": RIGHT}, *arguments), tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "results/results.json").exists()
