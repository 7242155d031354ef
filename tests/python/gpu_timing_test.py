"""The launch mode that a function gets by default, and what its row says of its kernels."""

import itertools
import os
from typing import Any

import pytest
from support import gpu_frameworks, passes, run_python

import warpgauge

torch, cupy = gpu_frameworks()


@pytest.fixture
def x() -> Any:
    return torch.randn(512, 1024, device="cuda")


def twice(x: Any) -> Any:
    return 2 * x


ADD = cupy.RawKernel(
    """extern "C" __global__ void add(const float* x, float* y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      y[i] += x[i];
    }""",
    "add",
)


def on_the_default_stream(x: Any) -> Any:
    """An extension that launches with no stream does the same."""
    y = x.clone()
    with cupy.cuda.Stream.null:
        ADD((x.numel() // 256,), (256,), (x.data_ptr(), y.data_ptr()))
    return y * 1


def test_each_variant_gets_the_best_mode_that_it_can_take(x: Any) -> None:
    variants = {
        "plain": twice,
        "cupy": lambda x: 2 * cupy.from_dlpack(x),
        "waits": lambda x: 2 * x + 0 * x[0, 0].item(),
        "default stream": on_the_default_stream,
        "wrong in a graph": lambda x: (3 if torch.cuda.is_current_stream_capturing() else 2) * x,
    }
    results = warpgauge.compare(variants, (x,), twice)
    has_graph = [row["launch"] == "graph" for row in results.rows]
    assert has_graph == [True, True, False, False, False], results
    assert ["wrong-in-graph" in row["flags"] for row in results.rows] == [False] * 4 + [True]
    assert {row["cache"] for row in results.rows} == {"cold"}
    assert torch.cuda.current_stream() == torch.cuda.default_stream()


def test_a_function_that_counts_its_calls_stays_in_step_with_the_gpu(x: Any) -> None:
    made, issued = torch.zeros((), dtype=torch.int64, device="cuda"), itertools.count(1)
    row = passes(lambda x: twice(x) * (made.add_(1) == next(issued)), (x,), twice)
    assert row["launch"] == "stream"
    assert made.item() + 1 == next(issued)


def test_an_answer_that_is_cached_for_a_graph_gets_no_time_from_it(x: Any) -> None:
    answer = twice(x)
    row = passes(
        lambda x: answer.clone() if torch.cuda.is_current_stream_capturing() else twice(x),
        (x,),
        twice,
    )
    assert row["launch"] == "stream"


def test_work_that_is_saved_on_a_batchs_copies_gets_no_time(x: Any) -> None:
    first, answers = [], {}

    def caches_for_copies(x: Any) -> Any:
        first.append(x.data_ptr())
        if x.data_ptr() == first[0] or x.data_ptr() not in answers:
            answers[x.data_ptr()] = twice(x)
        return answers[x.data_ptr()]

    results = warpgauge.compare({"mine": caches_for_copies}, (x,), twice)
    assert results.failures or results.rows[0]["launch"] == "single", results


def test_a_function_with_graphs_of_its_own_passes(x: Any) -> None:
    compiled = torch.compile(lambda x: (x + x).abs() * x.sign(), mode="reduce-overhead")
    passes(compiled, (x,), twice)
    assert torch.equal(compiled(x), twice(x))


def test_the_calls_of_a_cold_batch_have_arrays_of_their_own(x: Any) -> None:
    inputs, outputs = set(), set()

    def noting(x: Any) -> Any:
        y = twice(x)
        if torch.cuda.is_current_stream_capturing():
            inputs.add(x.data_ptr())
            outputs.add(y.data_ptr())
        return y

    passes(noting, (x,), twice)
    assert min(len(inputs), len(outputs)) >= 10


@pytest.mark.parametrize(("cache", "launch"), [("cold", "graph"), ("warm", "single")])
def test_calls_in_place_never_work_on_each_others_output(cache: str, launch: str) -> None:
    counts = torch.randint(0, 9, (4096,), device="cuda")
    row = passes(lambda counts: counts.add_(1), (counts,), lambda c: c.add_(1), cache=cache)
    assert row["launch"] == launch
    assert row["flags"] == (["includes-events"] if launch == "single" else [])


def test_the_memory_of_its_graphs_is_given_back(x: Any) -> None:
    passes(twice, (x,), twice)
    before = torch.cuda.memory_reserved()
    passes(twice, (x,), twice)
    assert torch.cuda.memory_reserved() <= before


def test_a_row_lists_its_kernels_and_its_peak_memory(x: Any) -> None:
    row = passes(lambda x: (x + x).clone(), (x,), twice)
    assert row["peak_bytes"] == 2 * x.nbytes
    assert row["host_seconds"] > 0
    add, copy = row["kernels"]
    assert "elementwise" in add["name"]
    assert add["registers"] > 0
    assert (copy["name"], copy["bytes"]) == ("memcpy", x.nbytes)
    y = cupy.ones(1 << 20, dtype="float32")
    assert passes(lambda y: (y + y).copy(), (y,), twice)["peak_bytes"] == 2 * y.nbytes


def test_pytorchs_profiler_keeps_its_records_and_leaves_ours() -> None:
    ran = run_python("""
import torch, warpgauge
x = torch.randn(1 << 16, device="cuda")
kernels = lambda: warpgauge.compare({"exp": torch.exp}, (x,), torch.exp).rows[0]["kernels"]
for _ in range(2):
    assert len(kernels()) == 1
    with torch.profiler.profile() as profile:
        x.cos()
        assert kernels() == []
        x.sin()
        torch.cuda.synchronize()
    names = " ".join(event.name for event in profile.events())
    assert "cos_kernel" in names and "sin_kernel" in names
""")
    assert ran.returncode == 0, ran.stderr


def test_blocking_launches_are_refused() -> None:
    ran = run_python(
        "import torch, warpgauge\n"
        "warpgauge.compare({'exp': torch.exp}, (torch.randn(9, device='cuda'),), torch.exp)",
        env=os.environ | {"CUDA_LAUNCH_BLOCKING": "1"},
    )
    assert ran.returncode == 1
    assert "CUDA_LAUNCH_BLOCKING" in ran.stderr
