"""The engine's copies, guards, graphs and trips agree with PyTorch, Triton and CuPy on a GPU."""

import ctypes
import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import diagnosis, failure, gpu_frameworks, passes, run_python

import warpgauge

torch, cupy = gpu_frameworks()

import triton  # noqa: E402
import triton.language as tl  # noqa: E402

every_launch = pytest.mark.parametrize("launch", ["auto", "single", "stream", "graph"])


@pytest.fixture
def x() -> Any:
    return torch.randn(1000, device="cuda")


def twice(x: Any) -> Any:
    return 2 * x


@triton.jit
def doubled(x, y, n, slack):
    i = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(y + i, 2 * tl.load(x + i, mask=i < n), mask=i < n + slack)


def double(x: Any, slack: int = 0) -> Any:
    y = torch.empty_like(x)
    doubled[(triton.cdiv(len(x), 128),)](x, y, len(x), slack)
    return y


@every_launch
def test_a_triton_kernel_meets_poison_and_guard_bands(x: Any, launch: str) -> None:
    def why(slack: int) -> str:
        return diagnosis(lambda x: double(x, slack), double, (x,), launch=launch)

    assert "past its end, at elements 1000..1000 of 1000" in why(1)
    assert "[999] was never written" in why(-1)


def test_cupy_copies_keep_strides_and_overlaps() -> None:
    whole = cupy.random.rand(40, 50, dtype=np.float32)

    def variant(a: Any, b: Any) -> Any:
        assert (a.strides, b.strides) == ((4, 200), (-200, 4))
        assert b.data.ptr - a.data.ptr == 39 * 200 != b.data.ptr - whole.data.ptr
        return a.T + b

    passes(variant, (whole.T, whole[::-1]), lambda a, b: a.T + b)


@every_launch
def test_host_arguments_stay_on_the_host(x: Any, launch: str) -> None:
    def variant(x: Any, shift: Any) -> Any:
        assert shift.is_pinned()
        return x + shift.to("cuda", non_blocking=True)

    passes(variant, (x, torch.randn(1000).pin_memory()), lambda x, s: x + s.cuda(), launch=launch)


def test_rivals_graphs_have_memory_of_their_own(x: Any) -> None:
    side = torch.cuda.Stream()

    def recorded(x: Any) -> Any:
        half = x * 1
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            y = half + x
        half.record_stream(side)
        torch.cuda.current_stream().wait_stream(side)
        y.record_stream(torch.cuda.current_stream())
        return y

    def in_cupy(x: Any) -> Any:
        return (cupy.from_dlpack(x) * 4) / 2

    variants = {"recorded": recorded, "cupy": in_cupy, "triton": double, "again": in_cupy}
    results = warpgauge.compare(variants, (x,), twice, launch="graph")
    assert [row["variant"] for row in results.rows] == list(variants), results


@pytest.mark.parametrize("calls_before", [0, 15])
@pytest.mark.parametrize("rows", [64, 512, 1500, 4096])
def test_unjoined_work_is_caught_at_any_size_whenever_it_begins(
    calls_before: int, rows: int
) -> None:
    side, calls = torch.cuda.Stream(), itertools.count()

    def unjoined(x: Any) -> Any:
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side if next(calls) >= calls_before else None):
            return x.softmax(-1)

    def joined(x: Any) -> Any:
        y = unjoined(x)
        torch.cuda.current_stream().wait_stream(side)
        return y

    x = torch.randn(rows, 4096, device="cuda")
    results = warpgauge.compare({"unjoined": unjoined}, (x,), lambda x: x.softmax(-1))
    assert [each["cause"] for each in results.failures] == ["wrong-stream"], results
    passes(joined, (x,), lambda x: x.softmax(-1))


def test_gaps_do_not_travel(x: Any) -> None:
    results = warpgauge.compare({"twice": twice}, (x[::2],), twice, paths=["device", "pinned"])
    assert [row["path"] for row in results.rows] == ["device"]
    assert results.skipped[0]["message"].startswith("argument 1 has gaps")


def test_a_refusal_to_be_captured_is_a_skip_and_harms_nothing(x: Any) -> None:
    variants = {
        "torch": lambda x: x * torch.tensor([2.0]).cuda(),
        "cupy": lambda x: cupy.asarray(cupy.from_dlpack(x).get()) * 2,
        "waits": lambda x: 2 * x + x[x > 99].sum(),
        "right": twice,
    }
    results = warpgauge.compare(variants, (x,), twice, launch="graph")
    assert [each["variant"] for each in results.skipped] == ["torch", "cupy", "waits"], results
    assert [row["variant"] for row in results.rows] == ["right"]
    assert torch.randn(9, device="cuda").isfinite().all()


def test_an_unchecked_launch_error_is_its_own_variants(x: Any) -> None:
    maps = Path("/proc/self/maps").read_text().split()
    runtime = ctypes.CDLL(next(file for file in maps if "/libcudart" in file))

    def careless(x: Any) -> Any:
        y = twice(x)
        runtime.cudaMemsetAsync(None, 0, ctypes.c_size_t(4), None)
        return y

    assert failure(careless, twice, (x,))["cause"] == "cannot-launch"


def test_a_host_callback_can_take_the_gil() -> None:
    done = run_python("""
import cupy, warpgauge
def calls_back(x):
    cupy.cuda.get_current_stream().launch_host_func(lambda _: None, None)
    return 2 * x
print(len(warpgauge.compare({"a": calls_back}, (cupy.random.rand(99),), lambda x: 2 * x).rows))
""")
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_compiled_and_custom_operators_pass(x: Any) -> None:
    @torch.library.custom_op("warpgauge_test::double", mutates_args=())
    def custom(x: torch.Tensor, slack: int) -> torch.Tensor:
        return double(x, slack)

    passes(torch.compile(lambda x: x + x, mode="reduce-overhead"), (x,), twice)
    compiled = torch.compile(lambda x: (x + x).abs() * x.sign(), fullgraph=True)
    assert failure(lambda x: custom(x, 1), compiled, (x,), reference=twice)["cause"] == (
        "out-of-bounds"
    )


@pytest.mark.parametrize("launch", ["single", "graph"])
def test_the_trip_from_the_host_is_checked_and_timed(launch: Any) -> None:
    x, scale = torch.randn(2048, 1024, device="cuda"), torch.tensor(3.0)
    variants = {"right": lambda x, s: (x.T * 3, x.sum(0)), "wrong": lambda x, s: (x.T, x.sum(0))}
    paths = ["device", "pinned", "pageable"]
    results = warpgauge.compare(
        variants, (x, scale), variants["right"], paths=paths, launch=launch, bytes=2 * x.nbytes
    )
    assert [(row["variant"], row["path"]) for row in results.rows] == [("right", p) for p in paths]
    assert [(each["cause"], each["path"]) for each in results.failures] == [
        ("wrong-value", path) for path in paths
    ]
    assert all(row["limit_share"] > 0 for row in results.rows)
