"""Functions that work in place, take keywords, or return more than arrays."""

from collections import namedtuple

import numpy as np
import pytest
from support import diagnosis, failure, passes

import warpgauge
from warpgauge import Args

rng = np.random.default_rng(1)
x = rng.standard_normal((20, 30), np.float32)
y = rng.standard_normal((20, 30), np.float32)


def add_to(total, term):
    total += term


def test_an_argument_that_the_reference_changes_is_an_output():
    before = x.copy()
    found = failure(lambda total, term: add_to(total[1:], term[1:]), add_to, (x, y))
    assert found["cause"] == "wrong-value"
    assert "argument 1 (which the reference changes): 30 of 600" in found["message"]
    assert np.array_equal(x, before)


def test_it_is_restored_before_every_call():
    starts = set()

    def noting(total, term):
        starts.add(float(total[0, 0]))
        total += term

    assert passes(noting, (x, y), add_to)["samples"] > 10
    assert len(starts) == 2  # the caller's input, and the fresh one


@pytest.mark.parametrize("returns", ["variant", "reference", "both"])
def test_it_may_be_returned_or_not(returns):
    def returning(total, term):
        total += term
        return total[:]

    variant = add_to if returns == "reference" else returning
    passes(variant, (x, y), add_to if returns == "variant" else returning)


def test_a_variant_that_returns_the_answer_instead_is_wrong():
    assert failure(np.add, add_to, (x, y))["cause"] == "wrong-shape"


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
@pytest.mark.parametrize("holds", ["zeros", "the answer", "garbage"])
def test_out_is_poisoned_whatever_it_held(dtype, holds):
    values = (10 * x).astype(dtype)
    garbage = np.full(x.shape, -1, np.int32).view(dtype)
    out = {"zeros": 0 * values, "the answer": np.maximum(values, 0), "garbage": garbage}[holds]

    def right(values, *, out):
        return np.maximum(values, 0, out=out)

    def skips_zeros(values, *, out):
        np.copyto(out, values, where=values > 0)

    assert failure(skips_zeros, right, Args(values, out=out))["cause"] == "unwritten"


def test_a_cache_write_keeps_the_rest_and_may_advance_its_position():
    def write(cache, position, row):
        cache[position[0]] = row
        position += 1

    def one_late(cache, position, row):
        position += 1
        cache[position[0]] = row

    assert "argument 1" in diagnosis(one_late, write, (x, np.zeros(1, int), y[0]))


def test_zeros_do_not_hide_the_difference_between_adding_and_overwriting():
    def write(cache, rows):
        cache[3:5] = rows

    def add(cache, rows):
        cache[3:5] += rows

    assert "on fresh input" in diagnosis(np.copyto, add_to, (0 * x, y))
    assert "on fresh input" in diagnosis(add, write, (np.zeros_like(x), y[:2]))


def test_mutates_names_what_a_variant_may_overwrite():
    def consuming(a, *, b):
        b += a
        a[:] = np.nan
        return b

    def total(a, *, b):
        return a + b

    passes(consuming, Args(x, b=y), total, mutates=(0, "b"))
    found = failure(consuming, total, Args(x, b=y), mutates="b")
    assert found["cause"] == "changed-input"
    assert "argument 1" in found["message"]
    assert "mutates" in found["message"]


@pytest.mark.parametrize("key", [1, 2, "b", -1])
def test_mutates_must_name_an_array(key):
    with pytest.raises(ValueError, match=r"the arguments with arrays are \[0\]"):
        warpgauge.compare({"mine": np.add}, (x, 1.0), np.add, mutates=[key])


def test_what_lies_between_the_elements_of_a_written_view_must_stay():
    def double(left, right):
        left *= 2

    def spills(left, right):
        left *= 2
        right[3, 3] = 0

    assert failure(spills, double, (x[:, :10], x[:, 10:]))["cause"] == "out-of-bounds"


def test_lists_of_arrays_are_updated_with_a_derived_tolerance():
    def step(weights, gradients, *, rate):
        for weight, gradient in zip(weights, gradients, strict=True):
            weight -= rate * gradient / 3

    def reordered(weights, gradients, *, rate):
        step(weights, [rate / 3 * each for each in gradients], rate=3)

    inputs = Args([x, y[0]], [y + 1, x[1] + 1], rate=0.1)
    passes(reordered, inputs, step)
    wrong = diagnosis(lambda *both, rate: step(*both, rate=1.001 * rate), step, inputs)
    assert "argument 1[0]" in wrong


Betas = namedtuple("Betas", "mean square")


# Each wrong beta moves 1 - beta by 0.1%. Only the rounding of 0.9999 exceeds the usual tolerance.
@pytest.mark.parametrize(("beta", "wrong_beta"), [(0.999, 0.999001), (0.9999, 0.9999001)])
@pytest.mark.parametrize(
    "container", [tuple, list, lambda pair: dict(enumerate(pair)), Betas._make]
)
def test_a_scalar_may_be_taken_as_a_float32(container, beta, wrong_beta):
    def average(squares, gradient, *, betas):
        squares[:] = betas[1] * squares + (1 - betas[1]) * gradient**2

    def in_float32(squares, gradient, *, betas):
        average(squares, gradient, betas=np.float32([0.9, beta]))

    def off(squares, gradient, *, betas):
        average(squares, gradient, betas=(0.9, wrong_beta))

    inputs = Args(0 * x, y, betas=container([0.9, beta]))
    assert "argument 1" in diagnosis(off, in_float32, inputs, reference=average)


def test_dicts_are_matched_by_their_keys():
    def parts(a):
        return {"half": a / 2, "more": [a + 1, None, {"sum": a.sum()}]}

    passes(lambda a: dict(reversed(parts(a).items())), (x,), parts)
    assert "output['half']" in diagnosis(lambda a: parts(a) | {"half": a}, parts, (x,))
    assert "output['third']" in diagnosis(lambda a: parts(a) | {"third": a}, parts, (x,))


def test_none_stands_for_no_output():
    passes(lambda a: (-a, None, None), (x,), np.negative)
    message = diagnosis(lambda a: (None, -a), lambda a: (-a, None), (x,))
    assert "its outputs are [output 2], and the reference's are [output]" in message


def test_keywords_reach_a_check_and_the_amounts():
    def scaled(a, *, by):
        return {"scaled": a * by}

    def check(got, want, a, *, by):
        return np.array_equal(got["scaled"], a * by)

    row = passes(scaled, Args(x, by=2), scaled, check=check, flops=lambda a, by: a.size)
    assert row["flops_per_second"] == pytest.approx(600 / row["median_seconds"])


def test_a_reference_with_no_effect_is_refused():
    with pytest.raises(ValueError, match="returns no array and changes no argument"):
        warpgauge.compare({"mine": np.negative}, (x,), lambda a: None)
