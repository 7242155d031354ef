"""A derived tolerance passes rounding errors and no more, however the reference is written."""

from typing import Any

import numpy as np
import pytest
from support import Function, diagnosis, passes

import warpgauge


def normal(*shape: int, seed: int = 1) -> Any:
    return np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)


def running_sum(x: Any) -> Any:
    return np.cumsum(x, -1)


def running_sum_in_double(x: Any) -> Any:
    return np.cumsum(x.astype(np.float64), -1)


@pytest.mark.parametrize("reference", [running_sum, running_sum_in_double])
def test_it_follows_the_error_of_a_long_sum(reference: Function) -> None:
    x = normal(4, 20_000)
    assert 0.01 < passes(running_sum, (x,), reference)["error_share"] < 0.1
    message = diagnosis(lambda x: running_sum(x) * 1.01, running_sum, (x,), reference=reference)
    assert "elements are wrong" in message


def test_doubles_are_held_to_the_precision_of_doubles() -> None:
    x = normal(1000).astype(np.float64) / 3
    passes(lambda x: np.exp(x / 2) ** 2, (x,), np.exp)
    in_float = diagnosis(lambda x: np.exp(x.astype(np.float32)).astype(np.float64), np.exp, (x,))
    assert "elements are wrong" in in_float


def test_a_double_from_floats_is_held_to_the_precision_of_floats() -> None:
    passes(lambda x: np.exp(x).astype(np.float64), (normal(1000),), np.exp)


@pytest.mark.parametrize("seed", range(20))
def test_one_output_does_not_depend_on_the_references_luck(seed: int) -> None:
    passes(lambda x: x[::-1].reshape(50, 100).sum(1).sum(), (normal(5000, seed=seed),), np.sum)


def test_a_reference_that_takes_only_its_own_type_serves() -> None:
    def reference(x: Any) -> Any:
        assert x.dtype == np.float32
        return 3 * x

    passes(lambda x: x + x + x, (normal(1000),), reference)


@pytest.mark.parametrize("filler", [-1e9, np.finfo(np.float32).min])
def test_a_masks_filler_does_not_hide_the_other_elements(filler: float) -> None:
    mask = np.where(np.tri(64, dtype=bool), 0, filler).astype(np.float32)

    def log_softmax(x: Any) -> Any:
        shifted = x + mask - (x + mask).max(-1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))

    def without_the_maximum(x: Any) -> Any:
        return x + mask - np.log(np.exp(x + mask)[:, ::-1].sum(-1, keepdims=True))

    x = normal(64, 64)
    passes(without_the_maximum, (x,), log_softmax)
    assert "2080 of 4096 elements are wrong" in diagnosis(lambda x: x + mask, log_softmax, (x,))


def test_a_wide_one_gets_a_note() -> None:
    def quantised(x: Any) -> Any:
        return np.round(x * 255)

    x = np.random.default_rng(0).random(10**6, dtype=np.float32)
    (note,) = warpgauge.compare({"one": quantised, "two": quantised}, (x,), quantised).notes
    assert "tolerance is over 1% of the outputs' size" in note
    assert warpgauge.compare({"exp": np.exp}, (x,), np.exp).notes == []


def test_one_that_would_pass_anything_is_refused() -> None:
    def rounding_error(x: Any) -> Any:
        return (x + 1e7) - 1e7

    with pytest.raises(ValueError, match="would pass wrong answers, so give a tolerance"):
        warpgauge.compare({"zeros": np.zeros_like}, (normal(1000),), rounding_error)


@pytest.mark.parametrize(
    ("enough", "too_little"),
    [
        (1e-2, 1e-4),
        (warpgauge.Tolerance(relative=2e-3), warpgauge.Tolerance(absolute=2e-3)),
        (warpgauge.Tolerance(ulps=2**15), warpgauge.Tolerance(ulps=2**12)),
    ],
)
def test_a_given_one_applies(enough: Any, too_little: Any) -> None:
    def rough(x: Any) -> Any:
        return np.exp(x) * 1.001

    x = normal(1000)
    assert passes(rough, (x,), np.exp, tolerance=enough)["tolerance"] is None
    assert "wrong" in diagnosis(rough, np.exp, (x,), tolerance=too_little)


def test_integers_must_be_exact_whatever_their_width() -> None:
    x = np.arange(1000, dtype=np.int64)
    passes(lambda x: x.astype(np.int16), (x,), np.copy)
    assert "744 of 1000" in diagnosis(lambda x: x.astype(np.uint8), np.copy, (x,), tolerance=1e3)
    assert "exactly" in diagnosis(lambda x: x + 2**60 + 1, lambda x: x + 2**60, (x,))


@pytest.mark.parametrize("tolerance", [None, 5])
def test_integers_must_be_exact_in_any_type(tolerance: Any) -> None:
    def why(wrong: Function, x: Any) -> str:
        return diagnosis(wrong, np.copy, (x,), tolerance=tolerance)

    x = np.arange(-50, 50)
    passes(lambda x: x.astype(np.float32), (x,), np.copy, tolerance=tolerance)
    assert "100 of 100" in why(lambda x: x + 2.0, x)
    assert "99 of 100" in why(lambda x: x.astype(np.float64), x + 2**60)
    assert "holds -49.5 at position 0" in why(lambda x: x + 0.5, x)
    assert "holds nan" in why(lambda x: x * np.nan, x)
    assert "holds 18446744073709551566" in why(lambda x: x.astype(np.uint64), x)
    assert "holds -50" in why(lambda x: x.astype(np.int64), x.astype(np.uint64))
    past_signed = np.array([2**63, 2**64 - 2048], dtype=np.uint64)
    passes(lambda x: x.astype(np.float64), (past_signed,), np.copy, tolerance=tolerance)
