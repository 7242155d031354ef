"""Each entry of `warpgauge pitfalls` gets the same cause when it is written with CuPy."""

import functools
import itertools
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import Function, failure, gpu_frameworks, run_python

import warpgauge

_, cupy = gpu_frameworks()
if "WARPGAUGE_PROGRAM" not in os.environ:
    pytest.skip("needs the built program", allow_module_level=True)

ONLY_IN_CPP = {
    "Python has no raw pointers": ["device-pointer-to-thrust", "never-allocated"],
    "they need other sizes": ["32-bit-index", "grid-y-limit", "barrier-over-too-many-blocks"],
    "only a workload says which of two equal values is right": ["last-of-ties"],
    "they need a worker process": ["hang", "stray-read", "misaligned-vector-load"],
}
N = 8192


def launch(body: str, x: Any, y: Any, blocks: int = 0, threads: int = 256, extra: Any = 0) -> Any:
    """Runs the statements for each thread `i`, and returns `y`."""
    kind = "float" if x.dtype == np.float32 else "int"
    pointer = "unsigned* extra" if isinstance(extra, cupy.ndarray) else "long long extra"
    kernel = compiled(f"""extern "C" __global__ void run({kind}* x, {kind}* y, int n, {pointer}) {{
      const int t = threadIdx.x, b = blockIdx.x, i = b * blockDim.x + t;
      {body}
    }}""")
    kernel((blocks or -(-len(y) // threads),), (threads,), (x, y, np.int32(len(y)), extra))
    return y


@functools.cache
def compiled(source: str) -> Any:
    return cupy.RawKernel(source, "run")


def each(body: str, **grid: int) -> Function:
    return lambda x: launch(body, x, cupy.empty_like(x), **grid)


def sums(body: str, **grid: int) -> Function:
    return lambda x: launch(body, x, cupy.empty(len(x), x.dtype), extra=x.shape[1], **grid)


DOUBLE = "if (i < n) y[i] = 2 * x[i];"
WAIT = "for (const auto start = clock64(); {} && clock64() - start < {};) {{}}"
twice = each(DOUBLE)
side_stream = cupy.cuda.Stream(non_blocking=True)


def copy_too_long(x: Any) -> Any:
    y, padded = cupy.empty_like(x), cupy.resize(twice(x), len(x) + 24)
    y.data.copy_from_async(padded.data, padded.nbytes)
    return y


def first_call_only() -> Function:
    tickets = cupy.zeros(1, np.uint32)
    body = "const unsigned j = atomicAdd(extra, 1); if (j < n) y[j] = 2 * x[j];"
    return lambda x: launch(body, x, cupy.empty_like(x), extra=tickets)


def cached_answer() -> Function:
    answers: list[Any] = []
    return lambda x: (answers or answers.append(twice(x)) or answers)[0].copy()


def on_side_stream(x: Any) -> Any:
    with side_stream:
        return twice(x)


def work_left_running(x: Any) -> Any:
    cupy.cuda.get_current_stream().synchronize()
    with side_stream:
        return each(WAIT.format("true", 2_000_000) + DOUBLE)(x)


def missing_threadfence(x: Any) -> Any:
    tiles = -(-len(x) // 256)
    work = cupy.full(tiles + 2 * len(x), 0xFFFFFFFF, np.uint32)
    body = """
      const int j = b / 2 * 256 + t;
      float* const terms = (float*)extra + gridDim.x / 2;
      if (j < n) terms[2 * j + b % 2] = x[j];
      __syncthreads();
      const bool is_last = __syncthreads_or(t == 0 && atomicAdd(extra + b / 2, 1) == 0);
      const volatile float* const stored = terms;
      if (is_last && j < n) y[j] = stored[2 * j] + stored[2 * j + 1];"""
    return launch(body, x, cupy.empty_like(x), 2 * tiles, extra=work)


def host_state_in_graph() -> Function:
    current, issued = cupy.zeros((), np.int64), itertools.count()

    def variant(x: Any) -> Any:
        y = twice(x) * (current == next(issued))
        cupy.add(current, 1, out=current)
        return y

    return variant


def wait_in_graph(x: Any) -> Any:
    y = twice(x)
    cupy.cuda.get_current_stream().synchronize()
    return y


def softmax(x: Any, top: Any = None, total: Function = lambda each: each) -> Any:
    powers = cupy.exp(x - (x.max(1, keepdims=True) if top is None else top))
    return powers / total(powers.sum(1, keepdims=True)), x.argmax(1)


def uniform(*shape: int) -> Any:
    return cupy.asarray(np.random.default_rng(1).uniform(-1, 1, shape).astype(np.float32))


def doubling(wrong: Function, x: Any = None, stress: str = "none") -> Any:
    return wrong, twice, uniform(N) if x is None else x, lambda x: 2 * x, stress


def summing(wrong: Function, width: int) -> Any:
    values = cupy.asarray(np.random.default_rng(1).integers(1, 1000, (64, width), np.int32))
    return wrong, lambda x: x.sum(1), values, lambda x: x.sum(1), "none"


def scoring(wrong: Function, stress: str = "none") -> Any:
    return wrong, softmax, uniform(1000, 32), softmax, stress


HALVING = """__shared__ int part[256]; part[t] = x[b * extra + t];
  for (int half = extra / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) y[b] = part[0];"""
COUNTING = """__shared__ int next; if (t == 0) next = 0; __syncthreads();
  int sum = 0;
  for (int at; (at = atomicAdd(&next, 1)) < extra;) sum += x[i * extra + at];
  y[i] = sum;"""
STRIDING = "int sum = 0; for (int k = 0; k < extra; ++k) sum += x[4 * i + k]; y[i] = sum;"
UNFENCED = f"""__shared__ volatile int part[256]; part[t] = 0; __syncthreads();
  {WAIT.format("t >= 32", 400_000)}
  part[t] = x[b * extra + t];
  int sum = 0;
  if (t == 0) {{ for (int k = 0; k < extra; ++k) sum += part[k]; y[b] = sum; }}"""
ADDING = "sums[{0}] = sums[{0}] + 2 * x[i]; y[i] = sums[{0}];"

TWINS = {
    "host-pointer-to-kernel": lambda: doubling(lambda x: launch(DOUBLE, x, np.empty(N, "f4"))),
    "copy-too-long": lambda: doubling(copy_too_long, uniform(1000)),
    "never-uploaded": lambda: doubling(lambda x: twice(cupy.empty_like(x))),
    "changes-input": lambda: doubling(each("y[i] = x[i] *= 2;")),
    "flattened-index": lambda: doubling(each("y[b * 128 + t] = 2 * x[b * 128 + t];")),
    "writes-nothing": lambda: doubling(each("")),
    "out-of-bounds": lambda: doubling(each("y[i] = 2 * x[i];"), uniform(1000)),
    "ragged-tail": lambda: doubling(each(DOUBLE, blocks=3), uniform(1000)),
    "misaligned": lambda: doubling(
        each("y[i] = 2 * ((float*)((size_t)x / 16 * 16))[i];"), uniform(N + 1)[1:]
    ),
    "halved-before-rounding": lambda: summing(sums(HALVING, blocks=64, threads=3), 3),
    "shared-loop-counter": lambda: summing(sums(COUNTING, threads=64), 5),
    "fixed-stride": lambda: summing(sums(STRIDING, threads=64), 5),
    "missing-syncthreads": lambda: summing(sums(UNFENCED, blocks=64), 256),
    "first-call-only": lambda: doubling(first_call_only()),
    "cached-answer": lambda: doubling(cached_answer()),
    "default-stream": lambda: doubling(on_side_stream),
    "work-left-running": lambda: doubling(work_left_running),
    "unset-shared-memory": lambda: doubling(
        each("__shared__ volatile float sums[256];" + ADDING.format("t"))
    ),
    "unset-local-array": lambda: doubling(each("volatile float sums[8];" + ADDING.format("i % 8"))),
    "missing-threadfence": lambda: doubling(missing_threadfence, uniform(1 << 18), "races"),
    "host-state-in-graph": lambda: doubling(host_state_in_graph(), stress="graph"),
    "wait-in-graph": lambda: doubling(wait_in_graph, stress="graph"),
    "softmax-without-maximum": lambda: scoring(lambda x: softmax(x, 0), "magnitude"),
    "half-precision-sum": lambda: scoring(lambda x: softmax(x, None, lambda s: s.astype("f2"))),
}


@pytest.fixture(scope="module")
def causes_in_cpp() -> dict[str, str]:
    command = [os.environ["WARPGAUGE_PROGRAM"], "pitfalls", "--faults"]
    text = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return dict(re.findall(r"^caught (\S+)\n.*\n  Cause: +(\S+)", text, re.MULTILINE))


def test_every_entry_has_a_twin_or_a_reason(causes_in_cpp: dict[str, str]) -> None:
    assert set(causes_in_cpp) == {
        *TWINS,
        "illegal-address",
        *itertools.chain(*ONLY_IN_CPP.values()),
    }


@pytest.mark.parametrize("name", TWINS)
def test_both_fronts_find_the_same_cause(name: str, causes_in_cpp: dict[str, str]) -> None:
    wrong, right, x, reference, stress = TWINS[name]()
    if stress == "none":
        found = failure(wrong, right, (x,), reference=reference)
    else:
        variants = {"wrong": wrong, "right": right}
        (found,) = warpgauge.verify(variants, (x,), reference, stress=stress).failures
        assert found["variant"] == "wrong"
    assert found["cause"] == causes_in_cpp[name], found["message"]


@pytest.mark.parametrize(("period", "cause"), [(25, "race"), (10**9, "first-call")])
@pytest.mark.parametrize("front", ["compare", "verify"])
def test_a_wrong_first_call_is_a_race_if_it_comes_back(front: str, period: int, cause: str) -> None:
    calls = itertools.count()
    variants = {"wrong": lambda x: twice(x) + (next(calls) % period == 0)}
    options = {"launch": "single"} if front == "compare" else {}
    (found,) = getattr(warpgauge, front)(
        variants, (uniform(N),), lambda x: 2 * x, **options
    ).failures
    assert found["cause"] == cause, found["message"]


def fault_the_gpu() -> None:
    variants = {"wrong": each("((volatile float*)extra)[i] = 1;")}
    print(warpgauge.compare(variants, (uniform(N),), twice, tolerance=0).failures[0]["cause"])


def test_an_illegal_address_has_the_same_cause(causes_in_cpp: dict[str, str]) -> None:
    done = run_python("import pitfalls_test as t; t.fault_the_gpu()", cwd=Path(__file__).parent)
    assert done.stdout.strip() == causes_in_cpp["illegal-address"], done.stderr
