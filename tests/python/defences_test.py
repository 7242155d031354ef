"""Each planted fault is caught on the `cpu` path, and right variants of every kind are not."""

import itertools
import signal
from typing import Any

import numpy as np
import pytest
from support import Function, diagnosis, passes

import warpgauge


@pytest.fixture
def x() -> Any:
    return np.random.default_rng(1).standard_normal((64, 100), dtype=np.float32)


def softmax(x: Any) -> Any:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def cached(function: Function, copies: bool) -> Function:
    answers: list[Any] = []

    def variant(*arguments: Any) -> Any:
        if not answers:
            answers.append(function(*arguments))
        return answers[0].copy() if copies else answers[0]

    return variant


def test_wrong_elements_are_located(x: Any) -> None:
    def wrong(x: Any) -> Any:
        y = softmax(x)
        y[:, 99] *= 1.001
        return y

    message = diagnosis(wrong, softmax, (x,))
    assert "64 of 6400 elements are wrong, first at (row 0, column 99)" in message
    assert "rows 0..63 of column 99" in message


def test_the_wrong_one_of_several_outputs_is_named(x: Any) -> None:
    message = diagnosis(
        lambda x: (x.max(-1), x.argmin(-1)), lambda x: (x.max(-1), x.argmax(-1)), (x,)
    )
    assert message.startswith("output 2: 64 of 64 elements are wrong")


def test_a_changed_input_is_caught(x: Any) -> None:
    def wrong(_scale: float, x: Any) -> Any:
        y = softmax(x)
        x[3, 7] = 0
        return y

    before = x.copy()
    message = diagnosis(wrong, lambda _scale, x: softmax(x), (2.0, x))
    assert message.startswith(
        "argument 2: the variant changed this input, first at (row 3, column 7)"
    )
    assert np.array_equal(x, before)


def test_a_stored_answer_is_caught_and_left_as_it_was(x: Any) -> None:
    stored = softmax(x)
    assert "cached answer" in diagnosis(lambda _: stored, softmax, (x,))
    assert np.array_equal(stored, softmax(x))


@pytest.mark.parametrize(
    ("function", "make_input"),
    [
        (softmax, lambda x: x),
        (lambda x: x.argmax(-1), lambda x: x),
        (lambda x: x / np.sqrt((x * x).mean() + 1e-9), lambda x: x),
        (lambda x: x + 1, np.ones_like),
        (np.cumsum, lambda x: (100 * x).astype(np.int32)),
    ],
    ids=["floats", "blind to scale", "nearly blind to scale", "whole numbers", "integers"],
)
def test_copies_of_a_cached_answer_are_caught(function: Function, make_input: Any, x: Any) -> None:
    message = diagnosis(cached(function, copies=True), function, (make_input(x),))
    assert "replayed a cached answer" in message


def test_a_cached_part_of_the_work_is_caught(x: Any) -> None:
    peak = cached(np.max, copies=False)
    message = diagnosis(lambda x: x - peak(x), lambda x: x - x.max(), (x,))
    assert message.startswith("right on one input, but not on fresh input in the same buffers: ")


def test_a_note_says_when_no_cached_answer_could_be_caught(x: Any) -> None:
    results = warpgauge.compare({"numpy": np.zeros_like}, (x,), np.zeros_like)
    assert len(results.rows) == 1
    assert "copies of a cached answer would pass" in results.notes[0]


def test_stale_memory_is_caught_though_it_holds_the_right_answer(x: Any) -> None:
    recycled = softmax(x)

    def wrong(x: Any) -> Any:
        recycled[:60] = softmax(x[:60])
        return recycled

    message = diagnosis(wrong, softmax, (x,))
    assert "not on fresh input" in message
    assert "(row 60, column 0)..(row 63, column 99)" in message


def test_an_empty_array_that_is_not_filled_is_caught(x: Any) -> None:
    def wrong(x: Any) -> Any:
        y = np.empty_like(x)
        np.negative(x[:-1], out=y[:-1])
        return y

    assert "(row 63, column 99) were never written" in diagnosis(wrong, np.negative, (x,))


@pytest.mark.parametrize(
    ("is_right", "words"),
    [
        (lambda call: call > 0, "only a first call"),
        (lambda call: call < 4, "not on a later one"),
        (lambda call: call != 1, "it has a race"),
    ],
)
def test_a_variant_must_be_right_on_every_checked_call(is_right: Any, words: str, x: Any) -> None:
    calls = itertools.count()
    out = np.empty_like(x)
    message = diagnosis(lambda x: np.add(x, is_right(next(calls)), out=out), lambda x: x + 1, (x,))
    assert words in message


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (
            lambda x: softmax(x).T,
            "of shape (100, 64), and the reference an array of shape (64, 100)",
        ),
        (lambda x: (softmax(x), x), "its outputs are [output 1, output 2]"),
        (lambda x: softmax(x).astype(np.float16), "output is f16, and the reference's is f32"),
        (lambda x: softmax(x) * np.nan, "got nan"),
        (lambda x: None, "its outputs are []"),
        (lambda x: x.astype(str), "BufferError"),
        (
            lambda x: x[64],
            "IndexError: index 64 is out of bounds for axis 0 with size 64 (defences",
        ),
    ],
)
def test_other_mistakes_fail_one_row(wrong: Function, words: str, x: Any) -> None:
    assert words in diagnosis(wrong, softmax, (x,))


@pytest.mark.parametrize("calls_before", [0, 2, 12])
def test_ctrl_c_ends_the_comparison_with_the_inputs_whole(calls_before: int, x: Any) -> None:
    calls = itertools.count()
    before = x.copy()

    def interrupted(x: Any) -> Any:
        if next(calls) == calls_before:
            x[:] = 0
            signal.raise_signal(signal.SIGINT)
        return softmax(x)

    with pytest.raises(KeyboardInterrupt):
        warpgauge.compare({"first": interrupted, "second": pytest.fail}, (x,), softmax)
    assert np.array_equal(x, before)


def test_ctrl_c_in_the_reference_on_fresh_input_ends_the_comparison(x: Any) -> None:
    before = x.copy()

    def reference(x: Any) -> Any:
        if not np.array_equal(x, before):
            raise KeyboardInterrupt
        return softmax(x)

    with pytest.raises(KeyboardInterrupt):
        warpgauge.compare({"numpy": softmax}, (x,), reference)
    assert np.array_equal(x, before)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.T,
        lambda x: x[::-2, 5::3],
        lambda x: np.broadcast_to(x[0], (3, 100)),
        lambda x: x[:0],
        lambda x: x[3, 4, ...],
        lambda x: x.astype(np.float16),
        lambda x: x.astype(np.float64),
        lambda x: x + 1j * x[::-1],
        lambda x: x > 0,
        lambda x: (x * 1e17).astype(np.int64),
    ],
)
def test_any_layout_and_type_passes_in_and_out(view: Function, x: Any) -> None:
    given = view(x)
    before = (x.copy(), given.copy())
    variants = {
        "view": lambda a: a[...],
        "copy": lambda a: a.copy(order="F"),
        "zeros": np.zeros_like,
    }
    results = warpgauge.compare(variants, (given,), np.copy)
    assert [each["variant"] for each in results.failures] == (["zeros"] if given.size else [])
    assert np.array_equal(x, before[0])
    assert np.array_equal(given, before[1])


def test_an_output_may_be_reused_or_have_a_length_that_depends_on_the_values(x: Any) -> None:
    out = np.empty_like(x)
    assert passes(lambda x: np.exp(x, out=out), (x,), np.exp)["reproducible"]
    passes(lambda x: x[x > 1], (x,), lambda x: np.extract(x > 1, x))


def test_a_reference_may_work_in_place(x: Any) -> None:
    before = x.copy()
    passes(lambda x: np.copyto(x, np.exp(x)), (x,), lambda x: np.exp(x, out=x))
    assert np.array_equal(x, before)
