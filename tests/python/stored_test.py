"""Results that are loaded, pickled, joined, gated and drawn."""

import json
import pickle
import subprocess
import sys
from urllib.parse import unquote

import numpy as np
import pytest

import warpgauge
from warpgauge import Results


def values(n):
    return (np.linspace(-1, 1, n, dtype=np.float32),)


def compared(inputs=None, **variants):
    return warpgauge.compare(variants or {"mine": np.negative}, inputs or values(99), np.negative)


def command(*arguments):
    words = [sys.executable, "-m", "warpgauge", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=60)


@pytest.fixture
def runs(tmp_path):
    """The folders of one run, and of a copy whose samples are ten times as long."""
    compared().save(tmp_path / "old")
    stored = json.loads((tmp_path / "old/results.json").read_text())
    for name, seconds in [("old", 1e-3), ("slow", 1e-2)]:
        stored["benchmarks"][0] |= {"samples_seconds": [seconds] * 20, "median_seconds": seconds}
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "results.json").write_text(json.dumps(stored))
    return tmp_path / "old", tmp_path / "slow"


def test_failures_make_results_false_and_raise_with_the_diagnosis():
    assert compared()
    compared().assert_passed()
    results = compared(right=np.negative, wrong=np.abs)
    assert not results
    with pytest.raises(AssertionError, match=r"compare/wrong/cpu.*49 of 99 elements are wrong"):
        results.assert_passed()


def test_results_with_no_checked_case_are_false():
    def too_large(x):
        raise MemoryError

    results = compared(mine=too_large)
    assert not results
    with pytest.raises(AssertionError, match="no case ran"):
        results.assert_passed()


def test_loading_and_pickling_keep_everything(tmp_path):
    results = compared(right=np.negative, wrong=np.abs)
    results.save(tmp_path)
    for again in (Results.load(tmp_path), pickle.loads(pickle.dumps(results))):
        assert (again.rows, again.failures) == (results.rows, results.failures)
        assert repr(again) == repr(results)
    with pytest.raises(ValueError, match=r"missing: cannot read it"):
        Results.load(tmp_path / "missing")


def test_joined_variants_are_ranked_together():
    both = compared(first=np.negative) + compared(second=lambda x: 0 - x)
    assert [row["variant"] for row in both.rows] == ["first", "second"]
    assert "baseline" in repr(both)
    assert len((compared() + compared()).rows) == 2


def test_the_gate_fails_a_slow_down_and_a_new_failure(runs):
    old, slow = map(Results.load, runs)
    assert old.gate(slow, paths="cpu")
    assert slow.gate(old, paths=["cpu"], threshold=2000)
    with pytest.raises(AssertionError, match="slower"):
        slow.gate(old, paths=["cpu"]).assert_passed()
    assert not compared(mine=np.abs).gate(old, paths=["cpu"])


def test_the_commands_need_only_the_package(runs, tmp_path):
    old, slow = runs
    assert command("compare", old, old, "--path", "cpu").returncode == 0
    found = command("compare", old, slow, "--path=cpu", "--markdown", tmp_path / "gate.md")
    assert found.returncode == 1
    assert "slower" in found.stdout
    assert "slower" in (tmp_path / "gate.md").read_text()
    assert command("report", old, slow, "--out", tmp_path / "both").returncode == 0
    assert "mine" in (tmp_path / "both/report.html").read_text()

    refused = command("compare", old, slow, "--path=cpu", "--markdown", old / "results.json")
    assert (refused.returncode, Results.load(old).rows[0]["variant"]) == (2, "mine")
    missing = command("report", tmp_path / "missing", "--out", tmp_path / "none")
    assert missing.returncode == 2
    assert "Traceback" not in missing.stderr


def curves(results):
    charts = unquote(results._repr_html_()).split("<img ")[1:]
    return [chart.count('class="line') for chart in charts]


def test_inputs_of_several_sizes_give_a_curve_for_each_variant(tmp_path):
    inputs = {"small": values(100), "medium": values(1000), "large": values(10000)}
    results = compared(inputs, first=np.negative, second=lambda x: 0 - x)
    assert len(curves(results)) == 1
    assert curves(results) == [2 * curves(compared(inputs))[0]] != [0]
    results.save(tmp_path)
    assert "Throughput on cpu" in (tmp_path / "report.md").read_text()
    assert curves(compared()) == []


def test_inputs_of_one_size_stay_apart():
    inputs = {f"{kind} {n}": values(n) for kind in ("causal", "full") for n in (100, 1000)}
    results = compared(inputs)
    assert len(curves(results)) == 2
    assert all(f"input={name}" in repr(results) for name in inputs)


def test_the_size_is_that_of_the_array_that_varies():
    weights = np.linspace(1, 2, 8)
    inputs = {str(rows): (weights, np.linspace(0, 1, rows * 8).reshape(-1, 8)) for rows in (4, 99)}
    assert len(curves(warpgauge.compare({"mine": np.multiply}, inputs, np.multiply))) == 1
