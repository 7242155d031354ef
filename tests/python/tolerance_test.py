"""A derived tolerance passes rounding errors and no more, however the reference is written."""

from typing import Any

import numpy as np
import pytest
from support import Function, diagnosis, failure, passes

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
    assert passes(running_sum, (x,), reference)["precision"] == "f32"
    message = diagnosis(lambda x: running_sum(x) * 1.01, running_sum, (x,), reference=reference)
    assert "about 1.01 times the right ones" in message


def test_doubles_are_held_to_the_precision_of_doubles() -> None:
    x = normal(1000).astype(np.float64) / 3
    passes(lambda x: np.exp(x / 2) ** 2, (x,), np.exp)
    in_float = diagnosis(lambda x: np.exp(x.astype(np.float32)).astype(np.float64), np.exp, (x,))
    assert "elements are wrong" in in_float


def test_a_double_from_floats_is_held_to_the_precision_of_floats() -> None:
    passes(lambda x: np.exp(x).astype("f8"), (normal(1000),), lambda x: np.exp(x.astype("f8")))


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


def test_a_zero_that_cancels_may_hold_a_rounding_error() -> None:
    def from_the_first_row(x: Any) -> Any:
        return x - x[0]

    x = normal(16, 64)
    passes(lambda x: x * 3 / 3 - x[0], (x,), from_the_first_row)
    first_row_off = np.float32(1e-4) * (np.arange(16) == 0)[:, None]
    assert "64 of 1024" in diagnosis(lambda x: x - x[0] + first_row_off, from_the_first_row, (x,))


def test_large_values_do_not_excuse_small_ones() -> None:
    x = abs(normal(1 << 18))
    assert "first at [0]" in diagnosis(lambda x: running_sum(x) - x, running_sum, (x,))
    table = normal(1000, 16) * np.float32([1e4] * 15 + [1e-4])
    last_column_lost = np.float32([2] * 15 + [0])
    assert "1000 of 16000" in diagnosis(lambda a: a * last_column_lost, lambda a: a * 2, (table,))


def test_scattered_errors_in_one_column_are_said_to_be_there() -> None:
    def spoiled(x: Any) -> Any:
        y = np.copy(x)
        y[[1, 2, 9], 5] = 0
        return y

    assert "(row 9, column 5), and all are in that column" in diagnosis(
        spoiled, np.copy, (normal(20, 30),)
    )


def test_each_output_is_judged_alone() -> None:
    message = diagnosis(
        lambda x: (x * 1e6, x * 1.01e-6), lambda x: (x * 1e6, x * 1e-6), (normal(99),)
    )
    assert message.startswith("output 2: 99 of 99")


def test_a_sum_in_order_passes_against_a_pairwise_one() -> None:
    rows = abs(normal(16, 16_384))
    passes(lambda x: np.ascontiguousarray(x.T).sum(0), (rows,), lambda x: x.sum(1))


@pytest.mark.parametrize(
    "reference",
    [
        lambda a, b: np.asarray(a, "f8") @ np.asarray(b, "f8"),
        lambda a, b: np.einsum("ik,kj", a, b, dtype="f8"),
    ],
)
def test_a_reference_may_widen_in_any_way(reference: Function) -> None:
    inputs = normal(40, 512), normal(512, 30, seed=2)
    assert "wrong" in diagnosis(
        lambda a, b: a[:, 1:] @ b[1:], np.matmul, inputs, reference=reference
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize(
    "reference",
    [
        lambda x: (x + 1e3) - 1e3,
        lambda x: np.round(x * 255),
        lambda x: np.exp(40 * x),
        lambda x: (x - x.mean()).sum(),
        lambda x: np.sin(1e4 * x),
        lambda x: x / np.round(x),
    ],
)
def test_a_reference_passes_against_itself(reference: Function, dtype: str) -> None:
    passes(reference, (normal(1000).astype(dtype),), reference)


@pytest.mark.parametrize("seed", range(4))
def test_the_exact_answer_passes_where_the_reference_is_all_rounding_error(seed: int) -> None:
    def centred_mean(x: Any) -> Any:
        return (x - x.mean(-1, keepdims=True)).mean(-1)

    x = (normal(8, 1 << 14, seed=seed) / 4 + 3).astype("f2")
    passes(lambda x: centred_mean(x.astype("f8")).astype("f2"), (x,), centred_mean)


def test_a_reference_that_misreads_another_type_still_judges() -> None:
    def raw(x: Any) -> Any:
        y = np.zeros_like(x)
        y.view("f4")[: x.size] = 3 * x.view("f4")[: x.size]
        return y

    assert "wrong" in diagnosis(
        lambda x: 3.001 * x, lambda x: x + x + x, (normal(999),), reference=raw
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_nans_and_infinities_must_stand_where_the_reference_has_them() -> None:
    x = normal(1000)
    x[:3] = 0
    assert "509 of 1000" in diagnosis(lambda x: np.log(abs(x)), np.log, (x,))
    assert "3 of 1000" in diagnosis(lambda x: np.maximum(np.log(x), -1e30), np.log, (x,))
    assert "got nan" in diagnosis(lambda x: np.where(x == 0, np.nan, x), np.copy, (x,))


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_nan_that_was_never_written_is_wrong(dtype: str) -> None:
    def leaves_the_nans(x: Any) -> Any:
        return np.sqrt(x, out=np.empty_like(x), where=x >= 0)

    with np.errstate(invalid="ignore"):
        assert "never written" in diagnosis(leaves_the_nans, np.sqrt, (normal(1000).astype(dtype),))


@pytest.mark.parametrize("dtype", ["f2", "f8", "i4"])
def test_an_output_must_have_the_references_type(dtype: str) -> None:
    wrong = failure(lambda x: np.exp(x).astype(dtype), np.exp, (normal(1000),))
    assert wrong["cause"] == "wrong-type"


def test_a_python_float_stands_for_any_type() -> None:
    x = normal(1000)
    assert "wrong" in diagnosis(
        lambda x: x[1:].sum().item(), lambda x: x.sum().item(), (x,), reference=np.sum
    )


def test_a_scale_in_a_short_type_loosens_nothing() -> None:
    def reference(scale: Any, x: Any) -> Any:
        return np.exp(x.astype("f8")) * scale

    scale, x = np.float16([0.5]), normal(1000).astype("f8") / 3
    for dtype in ("f2", "f4"):
        assert failure(
            lambda s, x, to=dtype: reference(s, x).astype(to).astype("f8"), reference, (scale, x)
        )
    assert (
        failure(lambda s, x: reference(s, x).astype("f2"), reference, (scale, x))["cause"]
        == "wrong-type"
    )


def test_cancellation_among_whole_numbers_does_not_read_as_lost_bits() -> None:
    x = (9 * normal(64, 64)).round()
    assert passes(lambda x: (x / 3) @ (x / 7), (x,), lambda x: x @ x / 21)["precision"] in (
        "f32",
        None,
    )


def test_a_widened_reference_allows_no_type_below_the_inputs() -> None:
    def reference(x: Any) -> Any:
        return np.exp(x.astype("f8"))

    wrong = failure(lambda x: np.exp(x).astype("f2"), np.exp, (normal(1000),), reference=reference)
    assert wrong["cause"] == "wrong-type"


@pytest.mark.parametrize(
    "x", [normal(200, 300).astype("f2"), normal(50, 12).round(), np.maximum(normal(50, 6), 0)]
)
def test_equal_values_may_come_in_any_order_but_each_only_once(x: Any) -> None:
    def top_four(x: Any) -> Any:
        return np.argsort(-x, kind="stable")[:, :4]

    def latest_first(x: Any) -> Any:
        return np.argsort(x, kind="stable")[:, :-5:-1]

    def first_of_its_value(x: Any) -> Any:
        return (np.sort(x)[:, :-5:-1, None] == x[:, None]).argmax(-1)

    assert not np.array_equal(top_four(x), latest_first(x))
    passes(latest_first, (x,), top_four)
    assert "wrong" in diagnosis(lambda x: top_four(x[:, :-1]), top_four, (x,))
    assert "wrong" in diagnosis(first_of_its_value, top_four, (x,))


def test_the_coarse_steps_of_short_inputs_make_no_ties_in_a_precise_output() -> None:
    def product(a: Any, b: Any) -> Any:
        return a.astype("f4") @ b.astype("f4")

    inputs = normal(32, 64).astype("f2"), normal(64, 32, seed=2).astype("f2")
    assert "about 1.0002 times" in diagnosis(lambda a, b: product(a, b) * 1.0002, product, inputs)
    assert "wrong" in diagnosis(lambda a, b: (a @ b).astype("f4"), product, inputs)


def test_whole_numbers_on_a_threshold_are_no_ties() -> None:
    x = (3 * normal(1000)).round()
    assert "wrong" in diagnosis(lambda x: x >= 2, lambda x: x > 2, (x,))
    assert "wrong" in diagnosis(lambda x: x >= 0, lambda x: x > 0, (x,))


def test_a_quantiser_may_round_either_way_only_at_a_boundary() -> None:
    scale = np.float32(0.0371)

    def divided(x: Any) -> Any:
        return np.round(x / scale).astype("i2")

    def multiplied(x: Any) -> Any:
        return np.round(x * (1 / scale)).astype("i2")

    x = np.r_[normal(5000), (np.arange(-99, 99, dtype="f4") + 0.5) * scale]
    assert not np.array_equal(divided(x), multiplied(x))
    passes(multiplied, (x,), divided)
    assert "wrong" in diagnosis(lambda x: np.floor(x / scale + 0.49).astype("i2"), divided, (x,))


def product_of_rounded(bits: int) -> Function:
    def rounded(x: Any) -> Any:
        fraction, exponent = np.frexp(x)
        return np.ldexp(np.round(fraction * 2**bits), exponent - bits)

    return lambda a, b: rounded(a) @ rounded(b)


@pytest.mark.parametrize(("name", "bits"), [("tf32", 11), ("bf16", 8), ("fp8", 4)])
def test_a_lower_precision_is_named_and_can_be_allowed(name: str, bits: int) -> None:
    inputs = normal(64, 256), normal(256, 64, seed=2)
    assert f'tolerance = "{name}"' in diagnosis(product_of_rounded(bits), np.matmul, inputs)

    variants = {"plain": np.matmul, "rough": product_of_rounded(bits)}
    variants["rougher"] = product_of_rounded(bits - 3)
    results = warpgauge.compare(variants, inputs, np.matmul, tolerance=name)
    plain, rough = results.rows
    assert (plain["precision"], rough["precision"]) == ("f32", name)
    assert rough["bits"] == pytest.approx(bits, abs=1)
    assert "bits, like float32" in str(results)


def test_each_output_may_have_its_own_tolerance() -> None:
    def twice(x: Any) -> Any:
        return np.exp(x), np.exp(x)

    def second_is_rough(x: Any) -> Any:
        return np.exp(x), np.exp(x) * 1.001

    x = normal(1000)
    passes(second_is_rough, (x,), twice, tolerance=(None, 1e-2))
    assert "output 2" in diagnosis(second_is_rough, twice, (x,), tolerance=("bf16", None))
    with pytest.raises(ValueError, match="there are 3 tolerances"):
        passes(twice, (x,), twice, tolerance=(1e-3, 1e-3, 1e-3))


@pytest.mark.parametrize("first", [0, -np.inf, np.nan])
def test_a_tolerance_that_zeros_would_pass_is_refused(first: float) -> None:
    x = normal(1000) / 1e5
    x[0] = first
    with pytest.raises(ValueError, match="the tolerance would pass zeros"):
        passes(np.zeros_like, (x,), np.copy, tolerance=1e-3)


def dropout(x: Any) -> Any:
    return x * (np.random.default_rng().random(x.shape) < 0.5)


def test_a_random_function_needs_a_check() -> None:
    def keeps_half(got: Any, _want: Any, x: Any) -> bool:
        return bool(np.all((got == 0) | (got == x)) and abs(np.mean(got == 0) - 0.5) < 0.1)

    x = normal(10_000)
    with pytest.raises(ValueError, match="another answer each time"):
        passes(dropout, (x,), dropout)
    assert "returned False" in diagnosis(np.copy, dropout, (x,), check=keeps_half)


def test_a_check_may_raise_and_must_be_able_to_fail() -> None:
    x = normal(1000)
    close = np.testing.assert_array_almost_equal
    assert "AssertionError" in diagnosis(np.cos, np.sin, (x,), check=close)
    with pytest.raises(ValueError, match="the check passes zeros"):
        passes(np.sin, (x,), np.sin, check=lambda got, want: got.shape == want.shape)
    with pytest.raises(ValueError, match="the check passes zeros for output 2"):
        passes(np.modf, (x,), lambda x: (x, x / 1e9), check=np.allclose)
    with pytest.raises(ValueError, match="fails the reference's own answer"):
        passes(np.sin, (x,), np.sin, check=lambda _got, _want: False)


def test_one_inputs_trouble_keeps_the_other_rows() -> None:
    def reference(x: Any) -> Any:
        assert x.size > 10, "too short"
        return np.copy(x)

    inputs = {"fine": (normal(99),), "tiny": (normal(99) / 1e6,), "short": (normal(5),)}
    results = warpgauge.compare({"copy": np.copy}, inputs, reference, tolerance=1e-3)
    assert [row["input"] for row in results.rows] == ["fine"]
    tiny, short = results.failures
    assert (tiny["status"], short["status"]) == ("unchecked", "unchecked")
    assert "would pass zeros" in tiny["message"]
    assert "too short" in short["message"]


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
    assert "got -49.5, wanted -50 exactly" in why(lambda x: x + 0.5, x)
    assert "got nan" in why(lambda x: x * np.nan, x)
    assert "got 18446744073709551566" in why(lambda x: x.astype(np.uint64), x)
    assert "got -50" in why(lambda x: x.astype(np.int64), x.astype(np.uint64))
    past_signed = np.array([2**63, 2**64 - 2048], dtype=np.uint64)
    passes(lambda x: x.astype(np.float64), (past_signed,), np.copy, tolerance=tolerance)
