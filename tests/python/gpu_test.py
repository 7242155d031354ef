"""The defences and the launch modes on a GPU, with PyTorch, Triton and CuPy."""

import importlib
import signal
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import diagnosis, gpu_frameworks, passes, run_python

import warpgauge

torch, cupy = gpu_frameworks()
sys.path.append(str(Path(__file__).resolve().parents[2] / "examples"))
example = importlib.import_module("softmax")
softmax = example.torch_softmax

every_launch = pytest.mark.parametrize("launch", ["auto", "single", "stream", "graph"])


@pytest.fixture(params=["float32", "bfloat16"])
def x(request: pytest.FixtureRequest) -> Any:
    return torch.randn(512, 1000, device="cuda").to(getattr(torch, request.param))


def caught(wrong: Any, x: Any, launch: str) -> str:
    before = x.clone()
    message = diagnosis(wrong, softmax, (x,), reference=example.reference, launch=launch)
    assert torch.equal(x, before)
    return message


@every_launch
def test_the_examples_kernels_pass(x: Any, launch: Any) -> None:
    results = warpgauge.compare(example.VARIANTS, (x,), example.reference, launch=launch)
    assert [row["variant"] for row in results.rows] == list(example.VARIANTS), results
    taken = "graph" if launch == "auto" else launch
    assert {(row["path"], row["launch"]) for row in results.rows} == {("device", taken)}
    assert torch.cuda.current_stream() == torch.cuda.default_stream()
    assert cupy.cuda.get_current_stream().ptr == 0


@every_launch
def test_wrong_elements(x: Any, launch: str) -> None:
    def wrong(x: Any) -> Any:
        y = softmax(x)
        y[:, -1] *= 1.1
        return y

    # In bfloat16, a tenth of the smallest values is within the limit.
    where = (
        "rows 0..511 of column 999" if x.dtype == torch.float32 else "column 999), and all are in"
    )
    assert where in caught(wrong, x, launch)


@every_launch
def test_a_changed_input(x: Any, launch: str) -> None:
    message = caught(lambda x: softmax(x.sub_(1)), x, launch)
    assert "argument 1: the variant changed this input" in message


@every_launch
def test_a_cached_answer(x: Any, launch: str) -> None:
    stored = softmax(x)
    assert "replayed a cached answer" in caught(lambda _: stored, x, launch)
    assert "replayed a cached answer" in caught(lambda _: stored.clone(), x, launch)


@every_launch
def test_an_output_that_is_partly_stale_memory(x: Any, launch: str) -> None:
    def wrong(x: Any) -> Any:
        y = torch.empty_like(x)
        example.softmax_row[(len(x) - 1,)](x, y, 1000, 1024)
        return y

    assert "(row 511, column 999) were never written" in caught(wrong, x, launch)


@every_launch
def test_work_on_another_stream(x: Any, launch: str) -> None:
    other = torch.cuda.Stream()

    def runs_ahead(x: Any) -> Any:
        with torch.cuda.stream(other):
            return softmax(x)

    def left_running(x: Any, cycles: int = 2_000_000) -> Any:
        other.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(other):
            torch.cuda._sleep(cycles)
            return softmax(x)

    def joined(x: Any) -> Any:
        y = left_running(x)
        torch.cuda.current_stream().wait_stream(other)
        return y

    assert "another stream" in caught(runs_ahead, x, launch)
    assert "it works on another stream" in caught(left_running, x, launch)
    assert "it works on another stream" in caught(lambda x: left_running(x, 4000), x, launch)
    passes(joined, (x,), example.reference, launch=launch)


@every_launch
def test_shared_memory_that_is_read_before_it_is_written(launch: str) -> None:
    # Multiplying by zero clears any finite value, and the kernel leaves finite values behind.
    source = """
    extern "C" __global__ void copy(const float* x, float* y, bool clears) {
      __shared__ float tile[256];
      volatile float* const sum = tile + threadIdx.x;
      const int i = blockIdx.x * 256 + threadIdx.x;
      *sum = (clears ? 0 : *sum * 0) + x[i];
      y[i] = *sum;
    }"""
    kernel = cupy.RawKernel(source, "copy")

    def copy(x: Any, clears: bool = False) -> Any:
        y = cupy.empty_like(x)
        kernel((len(x) // 256,), (256,), (x, y, clears))
        return y

    def right(x: Any) -> Any:
        return copy(x, clears=True)

    x = cupy.asarray(np.random.default_rng(1).random(1 << 20, dtype=np.float32))
    message = diagnosis(copy, right, (x,), reference=cupy.copy, launch=launch)
    assert "it reads shared memory that it never wrote" in message

    # With no rival before it, it meets the NaNs that the checks above have left.
    alone = warpgauge.compare({"wrong": copy}, (x,), cupy.copy, launch=launch)
    assert "it reads shared memory that it never wrote" in alone.failures[0]["message"]


@every_launch
def test_an_exception_fails_one_row(x: Any, launch: str) -> None:
    assert "RuntimeError: shape '[7]' is invalid" in caught(lambda x: x.view(7), x, launch)


@every_launch
def test_cupy_arrays_with_a_numpy_reference(launch: str) -> None:
    x = cupy.asarray(np.random.default_rng(1).random((300, 500), dtype=np.float32)).T
    row = passes(
        lambda x: (cupy.exp(x) * 2).sum(0),
        (x,),
        lambda x: (np.exp(x.get()) * 2).sum(0),
        launch=launch,
    )
    assert row["path"] == "device"


@every_launch
def test_cupy_on_pytorchs_arrays(launch: str) -> None:
    x = torch.randn(300, 500, device="cuda")
    passes(lambda x: cupy.exp(cupy.from_dlpack(x)) * 2, (x,), lambda x: 2 * x.exp(), launch=launch)


def test_a_module_with_float_weights_serves_as_the_reference() -> None:
    layer = torch.nn.Linear(2048, 512, device="cuda")
    x = torch.randn(256, 2048, device="cuda")

    def in_two_halves(x: Any) -> Any:
        left, right = layer.weight.T.chunk(2)
        return x[:, :1024] @ left + x[:, 1024:] @ right + layer.bias

    assert "wrong" in diagnosis(lambda x: layer(x) * 1.001, in_two_halves, (x,), reference=layer)
    assert layer.weight.dtype == torch.float32


def test_a_reference_that_widens_its_arguments_still_shows_the_error_of_floats() -> None:
    a, b = torch.randn(2, 256, 4096, device="cuda", requires_grad=True)
    row = passes(lambda a, b: a @ b.T, (a, b), lambda a, b: a.double() @ b.double().T, flops=1e9)
    assert row["precision"] == "f32"
    assert row["limit_share"] > 0

    def running_sum(x: Any) -> Any:
        return x.astype(np.float64).cumsum()

    x = cupy.asarray(np.random.default_rng(1).standard_normal(1 << 20, dtype=np.float32))
    tolerance = passes(cupy.cumsum, (x,), running_sum)["tolerance"]
    assert tolerance == pytest.approx(passes(cupy.cumsum, (x,), cupy.cumsum)["tolerance"], rel=0.9)


@every_launch
def test_work_runs_on_the_callers_stream(x: Any, launch: str) -> None:
    own = torch.cuda.Stream()
    seen = set()

    def variant(x: Any) -> Any:
        seen.update([torch.cuda.current_stream().cuda_stream, cupy.cuda.get_current_stream().ptr])
        return softmax(x)

    with torch.cuda.stream(own):
        passes(variant, (x,), example.reference, launch=launch)
    assert seen == {own.cuda_stream}


def test_a_variant_that_waits_for_the_gpu_is_flagged_or_skipped(x: Any) -> None:
    def waits(x: Any) -> Any:
        return softmax(x) * (x[0, 0].item() * 0 + 1)

    for launch in ("single", "stream"):
        assert "host-bound" in passes(waits, (x,), example.reference, launch=launch)["flags"]
    variants = {"waits": waits, "torch": softmax}
    results = warpgauge.compare(variants, (x,), example.reference, launch="graph")
    assert [row["variant"] for row in results.rows] == ["torch"]
    assert "cannot be captured" in results.skipped[0]["message"]


def test_slow_python_stays_out_of_the_time(x: Any) -> None:
    def slow(x: Any) -> Any:
        time.sleep(0.003)
        return softmax(x)

    row = passes(slow, (x,), example.reference)
    assert row["median_seconds"] < 0.003
    assert "host-bound" not in row["flags"]


def test_ctrl_c_while_a_graph_is_captured(x: Any) -> None:
    def interrupted(x: Any) -> Any:
        if torch.cuda.is_current_stream_capturing():
            signal.raise_signal(signal.SIGINT)
        return softmax(x)

    with pytest.raises(KeyboardInterrupt):
        warpgauge.compare({"mine": interrupted}, (x,), example.reference, launch="graph")
    passes(softmax, (x,), example.reference, launch="graph")


def test_a_gpu_output_of_host_inputs_gets_no_time() -> None:
    x = np.linspace(0, 1, 100, dtype=np.float32)
    assert "inputs are on the host" in diagnosis(cupy.asarray, np.copy, (x,))


def test_a_fault_in_a_kernel_keeps_the_earlier_rows() -> None:
    program = """
import cupy, warpgauge
trap = cupy.RawKernel('extern "C" __global__ void trap() { __trap(); }', "trap")
variants = {"first": cupy.copy, "faults": lambda x: trap((1,), (1,), ()) or x, "last": cupy.copy}
results = warpgauge.compare(variants, (cupy.ones(100),), cupy.copy)
print([each["variant"] for each in results.rows], results.failures[0]["variant"])
print(results.skipped[0]["message"])
"""
    done = run_python(program)
    assert done.stdout == "['first'] faults\nan earlier case has left the GPU unusable\n", (
        done.stderr
    )


def test_a_fault_on_one_input_keeps_its_rows_and_skips_the_next_input() -> None:
    program = """
import cupy, warpgauge
trap = cupy.RawKernel('extern "C" __global__ void trap() { __trap(); }', "trap")
variants = {"first": cupy.copy, "faults": lambda x: trap((1,), (1,), ()) or x}
results = warpgauge.compare(variants, {"a": (cupy.ones(100),), "b": (cupy.ones(9),)}, cupy.copy)
print([each["input"] for each in results.rows], [each["input"] for each in results.skipped])
"""
    done = run_python(program)
    assert done.stdout == "['a'] ['b', 'b']\n", done.stderr
