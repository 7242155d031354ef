"""What `compare` takes, and what it gives back."""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest

import warpgauge

X = np.linspace(0.1, 1, 1000, dtype=np.float32)
VARIANTS = {"square": np.square, "<b>power": lambda x: x**2, "cube": lambda x: x**3}


@pytest.fixture(scope="module")
def results() -> warpgauge.Results:
    inputs = {"small": (X[:10],), "large": (X.reshape(10, 100),)}
    return warpgauge.compare(
        VARIANTS, inputs, lambda x: x * x, name="squares", bytes=lambda x: 3 * x.nbytes, flops=50
    )


def test_pandas_takes_the_rows_and_the_failures(results: warpgauge.Results) -> None:
    rows = pandas.DataFrame(results.rows)
    assert list(rows["variant"]) == ["square", "<b>power"] * 2
    assert list(rows["input"]) == ["small", "small", "large", "large"]
    assert list(rows["shape"]) == ["10", "10", "10x100", "10x100"]
    assert set(rows["path"]) == {"cpu"}
    assert (rows["limit_share"] > 0).all()
    moved = rows["bytes_per_second"] * rows["median_seconds"]
    assert list(moved) == pytest.approx([120, 120, 12_000, 12_000])
    assert list(rows["flops_per_second"] * rows["median_seconds"]) == pytest.approx([50] * 4)

    failures = pandas.DataFrame(results.failures)
    assert list(failures["variant"]) == ["cube", "cube"]
    assert set(failures["status"]) == {"wrong"}
    assert set(failures["cause"]) == {"wrong-value"}
    assert "median_seconds" not in failures


def test_it_shows_as_text_and_as_html(results: warpgauge.Results) -> None:
    for words in ("squares", "<b>power", "baseline", "elements are wrong"):
        assert words in str(results)
    html = results._repr_html_()
    for words in ("<table>", "&lt;b&gt;power", "elements are wrong"):
        assert words in html
    assert "<b>power" not in html


def test_save_writes_the_reports_and_keeps_the_last_results(
    results: warpgauge.Results, tmp_path: Path
) -> None:
    folder = tmp_path / "new" / "results"
    results.save(folder)
    first = (folder / "results.json").read_text()
    assert "squares/square/cpu/shape:10/type:f32/input:small" in json.dumps(json.loads(first))
    for report in ("report.html", "report.md", "results.csv"):
        assert "squares" in (folder / report).read_text()

    warpgauge.compare({"other": np.square}, (X,), np.square).save(str(folder))
    assert (folder / "results.previous.json").read_text() == first
    with pytest.raises(OSError, match="report.md"):
        results.save(folder / "report.md")


def test_only_the_scripts_name_is_saved(tmp_path: Path) -> None:
    script = tmp_path / "secret-folder" / "bench.py"
    script.parent.mkdir()
    script.write_text(
        "import numpy as np, warpgauge\n"
        "warpgauge.compare({'a': np.sort}, (np.ones(9),), np.sort).save('saved')\n"
    )
    subprocess.run([sys.executable, script, "--token", "secret"], cwd=tmp_path, check=True)
    assert "bench.py" in (tmp_path / "saved" / "report.md").read_text()
    for saved in (tmp_path / "saved").glob("*.*"):
        assert "secret" not in saved.read_text()


def test_save_spares_a_folder_that_a_run_holds(results: warpgauge.Results, tmp_path: Path) -> None:
    (tmp_path / "results.json").write_text("of the run in progress")
    folder = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with pytest.raises(OSError, match="another run is writing"):
        results.save(tmp_path)
    os.close(folder)
    assert (tmp_path / "results.json").read_text() == "of the run in progress"


@pytest.mark.skipif("WARPGAUGE_PROGRAM" not in os.environ, reason="needs the built program")
def test_the_command_line_gates_on_saved_results(tmp_path: Path) -> None:
    for folder, variant in {"old": np.square, "new": np.sqrt}.items():
        warpgauge.compare({"mine": variant}, (X,), np.square).save(tmp_path / folder)

    def status(old: str, new: str) -> int:
        command = [os.environ["WARPGAUGE_PROGRAM"], "compare", old, new, "--path", "cpu"]
        return subprocess.run(command, cwd=tmp_path, check=False).returncode

    assert status("old", "old") == 0
    assert status("old", "new") == 1


def test_host_arrays_take_single_calls() -> None:
    results = warpgauge.compare({"square": np.square}, (X,), np.square, launch="graph")
    assert results.rows[0]["launch"] == "single"
    assert results.rows[0]["limit_share"] is None
    assert "take single calls" in results.notes[0]


def test_a_failure_claims_no_launch_mode() -> None:
    results = warpgauge.compare({"wrong": np.negative}, (X,), np.square)
    assert results.failures[0]["launch"] is None


def test_the_references_own_exception_reaches_the_caller() -> None:
    with pytest.raises(KeyError, match="mine"):
        warpgauge.compare(VARIANTS, (X,), lambda _: {}["mine"])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"variants": {}}, ValueError, "variants is empty"),
        ({"variants": [np.square]}, TypeError, "variants must be a dict"),
        ({"variants": {1: np.square}}, ValueError, "a name must be a line of text"),
        ({"variants": {"mine": X}}, TypeError, "mine must be a function"),
        ({"inputs": X}, TypeError, "inputs must be a tuple of arguments"),
        ({"inputs": {"small": X}}, TypeError, "inputs.'small'. must be a tuple"),
        ({"inputs": {}}, ValueError, "inputs is empty"),
        ({"inputs": ([1, 2],)}, ValueError, "has no array"),
        (
            {"inputs": (X.astype(object),)},
            BufferError,
            "argument 1 cannot be read through DLPack: .",
        ),
        ({"reference": X}, TypeError, "reference must be a function"),
        ({"reference": lambda _: None}, ValueError, "the reference returns no array"),
        (
            {"reference": lambda x: x.tolist()},
            TypeError,
            "1000 separate values; return them as one",
        ),
        ({"launch": "graphs"}, ValueError, "launch must be one of 'single', 'stream', 'graph'"),
        ({"paths": "mapped"}, ValueError, "paths must be one of 'device', 'pinned', 'pageable'"),
        ({"paths": ["pinned"]}, ValueError, "put the inputs there"),
        ({"paths": []}, ValueError, "paths is empty"),
        ({"cache": "hot"}, ValueError, "cache must be one of"),
        ({"arithmetic": "f8"}, ValueError, "arithmetic must be one of"),
        ({"tolerance": float("nan")}, ValueError, "tolerance must be a finite number"),
        ({"bytes": -1}, ValueError, "bytes must be a finite number"),
        ({"flops": lambda _: "many"}, ValueError, "flops must be a finite number"),
        ({"stream": "mine"}, TypeError, "stream must be a stream's handle"),
    ],
)
def test_bad_arguments_are_named(options: dict[str, Any], error: Any, words: str) -> None:
    with pytest.raises(error, match=words):
        warpgauge.compare(
            **{"variants": VARIANTS, "inputs": (X,), "reference": np.square} | options
        )
