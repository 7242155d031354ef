"""Variants work on the engine's copies, and nothing that the caller holds is ever written."""

import collections
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import diagnosis, failure, passes, run_python

import warpgauge


@pytest.fixture
def x() -> Any:
    return np.random.default_rng(1).standard_normal((64, 100), dtype=np.float32)


def address(array: Any) -> int:
    return array.__array_interface__["data"][0]


@pytest.mark.parametrize("seed", range(25))
def test_copies_keep_strides_overlaps_and_alignment(seed: int, x: Any) -> None:
    random = np.random.default_rng(seed)

    def view() -> Any:
        cuts = (slice(random.integers(8), None, random.choice([1, 2, -1, -3])) for _ in x.shape)
        return x[tuple(cuts)].transpose(random.permutation(2))

    given = (view(), view(), x.view(np.uint8)[1:, 3:], x.copy())
    calls = []

    def total(*arrays: Any) -> Any:
        return np.concatenate([each.ravel() for each in arrays])

    def variant(*arrays: Any) -> Any:
        calls.append(arrays)
        return total(*arrays)

    passes(variant, given, total, tolerance=0)
    for copy, original in zip(calls[0], given, strict=True):
        assert (copy.shape, copy.strides) == (original.shape, original.strides)
        assert address(copy) % 256 == address(original) % 256
        assert not np.may_share_memory(copy, original)
        for other_copy, other in zip(calls[0], given, strict=True):
            assert np.shares_memory(copy, other_copy) == np.shares_memory(original, other)


def test_copies_keep_their_class_their_identity_and_their_containers(x: Any) -> None:
    pair = collections.namedtuple("pair", "left right")
    masked = np.ma.masked_less(x.copy(), -1)
    frozen = np.broadcast_to(x[0].copy(), (3, 100))
    settings = [1, 2]

    def variant(a: Any, both: Any, named: Any, options: Any) -> Any:
        assert a is not x
        assert both.left is a
        assert np.array_equal(both.right.mask, masked.mask)
        assert not named["frozen"][0].flags.writeable
        assert options is settings
        return a + both.right.filled(0) + named["frozen"][0][0]

    inputs = (x, pair(x, masked), {"frozen": [frozen]}, settings)
    passes(variant, inputs, lambda a, p, named, _: a + p.right.filled(0) + named["frozen"][0][0])


def test_a_change_inside_a_container_is_named_and_does_not_reach_the_caller(x: Any) -> None:
    def right(named: Any) -> Any:
        return named["x"][0] * 2

    def wrong(named: Any) -> Any:
        named["x"][0] *= 2
        return named["x"].pop()

    inputs, before = ({"x": [x]},), x.copy()
    assert diagnosis(wrong, right, inputs).startswith("argument 1['x'][0]: the variant changed")
    assert np.array_equal(inputs[0]["x"][0], before)


def test_a_read_only_map_is_checked_on_fresh_input_too(x: Any, tmp_path: Path) -> None:
    np.save(tmp_path / "x.npy", x)
    stored = np.exp(x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    assert failure(lambda _: stored.copy(), np.exp, (mapped,))["cause"] == "stale-answer"


def test_the_callers_array_holds_its_values_throughout_in_any_thread(x: Any) -> None:
    before = x.copy()
    whole = []

    def watching(a: Any) -> Any:
        whole.append(np.array_equal(x, before))
        return np.exp(a)

    threads = [threading.Thread(target=passes, args=(watching, (x,), watching)) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(whole) > 30
    assert all(whole)


def test_no_output_is_poisoned_and_all_outlive_the_comparison(x: Any) -> None:
    kept = []

    def keeping(a: Any) -> Any:
        kept.append((a, a.copy(), 2 * a))
        return kept[-1][-1]

    passes(keeping, (x,), lambda a: 2 * a)
    for argument, values, output in kept:
        assert np.isfinite(argument).all()
        assert np.array_equal(output, 2 * values)
    grown = kept[0][1]
    grown.resize(20_000, refcheck=False)
    assert np.array_equal(grown[:6400], x.ravel())


def test_a_view_of_ones_own_table_is_right(x: Any) -> None:
    passes(lambda i: x[i[0]], (np.array([3, 7, 5]),), lambda i: x[i[0]].copy())


@pytest.mark.parametrize("size", [4, 1000, 1 << 22])
@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_new_memory_holds_poison_at_any_size(size: int, dtype: Any) -> None:
    def relu(a: Any) -> Any:
        y = np.empty_like(a)
        np.copyto(y, a, where=a > 0)
        return y

    a = (np.resize([3, -2, 1, -4], size)).astype(dtype)
    assert failure(relu, lambda a: np.maximum(a, 0), (a,))["cause"] == "unwritten"


def test_an_unwritten_element_cannot_pass_for_the_first_poison() -> None:
    def places(a: Any) -> Any:
        y = np.empty(len(a), np.int64)
        y[a > 0] = 1
        return y

    a = np.random.default_rng(1).standard_normal(100)
    assert "never written" in diagnosis(places, lambda a: np.where(a > 0, 1, -1), (a,))


def test_a_wrong_minus_one_is_not_simply_called_unwritten() -> None:
    a = np.arange(100)
    said = diagnosis(lambda a: np.where(a == 7, -1, a + 1), lambda a: a + 1, (a,))
    assert "[7] was never written (unless the variant wrote -1)" in said


def test_a_write_past_a_temporary_is_caught_after_many_others(x: Any) -> None:
    def wrong(a: Any) -> Any:
        for _ in range(3000):
            scratch = np.zeros(10)
        np.lib.stride_tricks.as_strided(scratch, (11,))[10] = 1
        return 2 * a

    message = diagnosis(wrong, lambda a: 2 * a, (x,))
    assert "written out of bounds, past its end, at elements 80..87 of 80" in message


def test_a_buffer_that_the_variant_keeps_stays_guarded(x: Any) -> None:
    kept = []

    def wrong(a: Any) -> Any:
        kept.append(kept[0] if kept else np.zeros(10))
        np.lib.stride_tricks.as_strided(kept[0], (11,))[10 if len(kept) > 5 else 0] = 1
        return 2 * a

    assert failure(wrong, lambda a: 2 * a, (x,))["cause"] == "out-of-bounds"


def test_an_argument_that_the_variant_rebinds_gets_the_fresh_input_too(x: Any) -> None:
    def variant(named: Any) -> Any:
        named["x"] = named["x"].copy()
        return 2 * named["x"]

    passes(variant, (collections.UserDict(x=x),), lambda named: 2 * named["x"])


def test_running_out_of_memory_is_a_skip(x: Any) -> None:
    results = warpgauge.compare({"greedy": lambda _: np.empty(1 << 58)}, (x,), np.exp)
    assert results.skipped[0]["message"] == "it ran out of memory"


def test_a_daemon_thread_does_not_crash_the_exit() -> None:
    done = run_python("""
import threading, time, numpy as np, warpgauge
def for_ever():
    while True: warpgauge.compare({"a": np.sin}, (np.random.rand(9),), np.sin)
threading.Thread(target=for_ever, daemon=True).start()
time.sleep(0.2)
""")
    assert (done.returncode, done.stderr) == (0, "")


def test_timed_calls_allocate_as_usual(x: Any) -> None:
    handlers = []

    def variant(a: Any) -> Any:
        handlers.append(np._core.multiarray.get_handler_name())
        return 2 * a

    row = passes(variant, (x,), lambda a: 2 * a)
    assert handlers.count("default_allocator") >= row["samples"]
    assert handlers[0] == "warpgauge"
    assert np._core.multiarray.get_handler_name() == "default_allocator"


def test_rivals_are_sampled_in_turns(x: Any) -> None:
    order = []
    variants = {name: lambda a, name=name: order.append(name) or 2 * a for name in "ab"}
    warpgauge.compare(variants, (np.tile(x, (100, 1)),), lambda a: 2 * a)
    assert "".join(order).count("ab") >= 5


def test_a_forked_child_can_compare_and_the_exit_is_quiet() -> None:
    done = run_python("""
import os, warnings, numpy as np, warpgauge
warnings.filterwarnings("ignore", "This process .* is multi-threaded")
x = np.random.rand(1 << 21)
kept = warpgauge.compare({"a": np.sqrt}, (x,), np.sqrt)
np.kept = kept
if os.fork() == 0:
    os._exit(len(warpgauge.compare({"a": np.sqrt}, (x,), np.sqrt).rows))
print(os.waitstatus_to_exitcode(os.wait()[1]))
""")
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_jax_is_refused_by_name(x: Any) -> None:
    jnp = pytest.importorskip("jax.numpy")
    with pytest.raises(TypeError, match="argument 1 is a JAX array"):
        warpgauge.compare({"jax": jnp.exp}, (jnp.asarray(x),), np.exp)
    assert "output is a JAX array" in diagnosis(jnp.exp, np.exp, (x,))
