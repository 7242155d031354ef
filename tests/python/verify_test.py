"""`verify` on NumPy functions: each kind of latent bug beside its right twin."""

import math
import pickle

import numpy as np
import pytest

import warpgauge

# On a busy machine, the default budget leaves out the longest shapes.
AMPLE_SECONDS = 3600


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype("f4")


def uniform(*shape):
    return np.random.default_rng(0).random(shape).astype("f4")


def as_if_dense(x):
    """What a kernel reads that is given only the address."""
    strides = np.empty(x.shape, x.dtype).strides
    return np.lib.stride_tricks.as_strided(x, x.shape, strides)


def layer_norm(x, padding=0, eps=1e-5):
    mean = x.mean(-1, keepdims=True)
    squares = ((x - mean) ** 2).sum(-1, keepdims=True) + padding * mean**2
    return (x - mean) / np.sqrt(squares / x.shape[-1] + np.float32(eps))


def softmax(x, subtracts=True):
    weights = np.exp(x - x.max(-1, keepdims=True) if subtracts else x)
    return weights / weights.sum(-1, keepdims=True)


def by_halves(x):
    """A log-sum-exp whose first half may be all masked."""
    halves = [each for each in np.array_split(x, 2, -1) if each.size]
    tops = [each.max(-1, keepdims=True) for each in halves]
    parts = [
        top + np.log(np.exp(x - top).sum(-1, keepdims=True))
        for x, top in zip(halves, tops, strict=True)
    ]
    return np.logaddexp.reduce(np.concatenate(parts, -1), -1)


def add_at(values, bins):
    out = np.zeros(512, values.dtype)
    np.add.at(out, bins, values)
    return out


def store_at(values, bins):
    out = np.zeros(512, values.dtype)
    out[bins] = values
    return out


def segment_means(x, offsets, least=1):
    sums = np.diff(np.concatenate([[0], x.cumsum(dtype="f8")])[offsets])
    return (sums / np.maximum(np.diff(offsets), least)).astype(x.dtype)


def kept_means(x, keep, least=1):
    return (x * keep).sum(1) / np.maximum(keep.sum(1), least).astype(x.dtype)


def rank_sort(x):
    out = np.zeros_like(x)
    out[(x[None, :] < x[:, None]).sum(1)] = x
    return out


def pooled(pool):
    return lambda x: np.multiply(x, 2, out=pool.setdefault(x.shape, np.empty(x.shape, x.dtype)))


def wrong_when_new(seen):
    def doubled(x):
        is_new = x.shape not in seen
        seen.add(x.shape)
        return x * (4 if is_new else 2)

    return doubled


def twice(x):
    return 2 * x


def row_sums(x):
    return x.sum(-1)


def by_fours(x):
    return x[:, : x.shape[1] // 4 * 4].sum(1)


def relu(x):
    return np.maximum(x, 0)


X = normal(32, 64)
KEEP = uniform(32, 64) < 0.5
DISTINCT = np.random.default_rng(1).permutation(512)[:100]
OFFSETS = np.arange(0, 257, 8)

# The cause, the wrong variant, the example and the reference.
BUGS = {
    "tail": ("other-size", by_fours, (X,), row_sums),
    "padding": ("other-size", lambda x: layer_norm(x, -x.shape[1] % 64), (X,), layer_norm),
    "fixed-length": ("long-dimension", lambda x: x[:, :1024].sum(1), (X,), row_sums),
    "strides": ("strides", lambda x: 2 * as_if_dense(x), (X,), twice),
    "no-negatives": ("sign", lambda x: x.copy(), (uniform(32, 64),), relu),
    "maximum-from-zero": ("sign", lambda x: x.max(1, initial=0), (X,), lambda x: x.max(1)),
    "epsilon": ("tiny-values", lambda x: layer_norm(x, eps=1e-6), (8 * X,), layer_norm),
    "overflow": ("overflow", lambda x: softmax(x, False), (X,), softmax),
    "masked": ("masked-values", by_halves, (X,), lambda x: np.logaddexp.reduce(x, -1)),
    "nan": ("lost-nan", lambda x: np.fmax(x, 0), (X,), relu),
    "ties": ("ties", rank_sort, (normal(100),), np.sort),
    "bias": ("ignored-array", lambda x, b: x * 2, (X, np.zeros(64, "f4")), lambda x, b: x * 2 + b),
    "lost-update": ("repeated-integers", store_at, (normal(100), DISTINCT), add_at),
    "empty-segment": (
        "repeated-integers",
        lambda x, offsets: segment_means(x, offsets, 0),
        (normal(256), OFFSETS),
        segment_means,
    ),
    "empty-row": ("empty-part", lambda x, keep: kept_means(x, keep, 0), (X, KEEP), kept_means),
    "scalar": ("ignored-scalar", lambda x, by: x * 0.5, (X, 0.5), np.multiply),
    "probabilities": (
        "other-size",
        lambda p: by_fours(p * p),
        (softmax(X),),
        lambda p: row_sums(p * p),
    ),
    "idle-scalar": (
        "other-size",
        lambda x, top: by_fours(np.minimum(x, top)),
        (X, 60.0),
        lambda x, top: row_sums(np.minimum(x, top)),
    ),
    "masked-block": (
        "masked-values",
        lambda x, keep: by_halves(np.where(keep, x, -np.inf)),
        (X, KEEP),
        lambda x, keep: np.logaddexp.reduce(np.where(keep, x, -np.inf), -1),
    ),
    "reused-output": ("reused-output", pooled({}), (X,), twice),
    "first-call": ("first-call", wrong_when_new({X.shape}), (X,), twice),
}

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("name", BUGS)
def test_a_latent_bug_gets_its_cause_and_its_twin_passes(name):
    cause, wrong, inputs, reference = BUGS[name]
    before = [np.copy(each) for each in inputs]
    variants = {"wrong": wrong, "right": reference}
    results = warpgauge.verify(variants, inputs, reference, budget=AMPLE_SECONDS)
    assert [(each["variant"], each["cause"]) for each in results.failures] == [("wrong", cause)]
    assert sum(row["variant"] == "right" for row in results.rows) > 15, results
    assert all(map(np.array_equal, before, inputs))


@pytest.mark.parametrize("name", sorted(set(BUGS) - {"first-call"}))
def test_the_lines_of_a_failure_reproduce_it(name):
    _, wrong, inputs, reference = BUGS[name]
    variants = {"it's": wrong}
    (failure,) = warpgauge.verify(variants, inputs, reference).failures
    names = {"warpgauge": warpgauge, "variants": variants, "inputs": inputs, "reference": reference}
    with pytest.raises(AssertionError, match="not every variant is right"):
        exec(failure["reproduce"], names)
    exec(failure["reproduce"], names | {"variants": {"it's": reference}})


def test_a_failure_is_shown_at_a_small_size():
    _, wrong, inputs, reference = BUGS["overflow"]
    assert warpgauge.verify({"wrong": wrong}, inputs, reference).failures[0]["shape"] == "1x1"


def last_first(values, bins):
    return store_at(values[::-1], bins[::-1])


def last_maximum(x):
    return x.shape[1] - 1 - x[:, ::-1].argmax(1)


def inverse(order):
    out = np.zeros_like(order)
    out[order] = np.arange(len(order))
    return out


def symmetric(x):
    return x + x.T


MEAN = X.mean(1, keepdims=True)

# A right variant, the example and the reference.
AWKWARD = {
    "order-of-stores": (last_first, (normal(100), DISTINCT), store_at),
    "order-of-ties": (last_maximum, (X,), lambda x: x.argmax(1)),
    "serial-sum": (lambda x: x.cumsum(-1)[:, -1], (X,), row_sums),
    "plain-softplus": (
        lambda x: relu(x) + np.log(1 + np.exp(-abs(x))),
        (X / 4,),
        lambda x: np.logaddexp(x, np.float32(0)),
    ),
    "masked-nan": (lambda x, keep: np.where(keep, x, 0), (X, KEEP), lambda x, keep: x * keep),
    "saved-mean": (lambda x, mean: x - mean, (X, MEAN), lambda x, _: x - x.mean(1, keepdims=True)),
    "symmetric": (lambda x: x.sum(0), (symmetric(normal(32, 32)),), row_sums),
    "probabilities": (lambda p: 1 - p[:, 0], (softmax(X),), lambda p: p[:, 1:].sum(1)),
    "length-as-argument": (lambda x, n: x.sum(1) / n, (X, 64), lambda x, _: x.mean(1)),
    "derived-scalar": (lambda x, by: x.sum(1) * by, (X, 1 / 64), lambda x, _: x.mean(1)),
    "routing": (last_maximum, (X,), lambda x: softmax(x).argmax(1)),
    "permutation": (inverse, (np.random.default_rng(2).permutation(99),), np.argsort),
    "squeezed": (lambda x: x.sum(1), (X,), lambda x: x.sum(1, keepdims=True).squeeze()),
    "complex": (lambda z: z * z, (X + 1j * normal(32, 64, seed=1),), np.square),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_a_right_variant_raises_no_alarm(name):
    right, inputs, reference = AWKWARD[name]
    results = warpgauge.verify({"right": right}, inputs, reference)
    results.assert_passed()
    assert len(results.rows) > 5, results


def test_a_scatter_that_is_only_sometimes_unstable_raises_no_alarm():
    """On a GPU, two runs of such a reference may agree by luck."""
    dice = np.random.default_rng(0)
    example = normal(100)
    is_unstable = False

    def reference(values, bins):
        nonlocal is_unstable
        # The items come in reverse only once a variant has differed.
        is_unstable |= np.array_equal(values, example[::-1])
        order = dice.permutation(len(bins)) if is_unstable else np.arange(len(bins))
        return store_at(values[order], bins[order])

    variants = {"right": last_first}
    warpgauge.verify(variants, (example, DISTINCT), reference, stress="integers").assert_passed()
    assert is_unstable


def test_a_refusal_is_listed_as_a_limit_and_does_not_pass():
    def even_only(x):
        if x.shape[1] % 2:
            raise ValueError("needs an even length")
        return row_sums(x)

    results = warpgauge.verify({"even": even_only}, (X,), row_sums)
    results.assert_passed()
    limits = [each for each in results.skipped if "needs an even length" in each["message"]]
    assert {each["stress"] for each in limits} >= {"shapes", "thin"}
    assert all(int(row["shape"].split("x")[1]) % 2 == 0 for row in results.rows)


def shapes_given(inputs, reference, **options):
    shapes = set()

    def noting(*arguments):
        shapes.add(tuple(each.shape for each in arguments))
        return reference(*arguments)

    variants = {"noting": noting}
    warpgauge.verify(variants, inputs, reference, budget=AMPLE_SECONDS, **options).assert_passed()
    return shapes


def test_equal_extents_change_together():
    shapes = shapes_given((X, normal(64, 16)), np.matmul)
    assert all(a[1] == b[0] for a, b in shapes)
    for extents in zip(*((*a, b[1]) for a, b in shapes), strict=True):
        assert min(extents) == 1 and max(extents) > 4096


def test_an_extent_that_a_weight_fixes_stays_even_if_another_equals_it():
    weight = normal(32)
    shapes = shapes_given((normal(32, 32),), lambda x: x * weight)
    assert {x[1] for (x,) in shapes} == {32}
    assert len(shapes) > 3


def test_a_fixed_extent_stays():
    shapes = shapes_given((X,), row_sums, fixed=64)
    assert {x[1] for (x,) in shapes} == {64}
    assert len(shapes) > 3


def test_inputs_may_be_a_function_of_sizes():
    def inputs(heads=4, width=16):
        return normal(heads * width), normal(heads)

    def reference(x, scales):
        return x * scales.repeat(len(x) // len(scales))

    shapes = shapes_given(inputs, reference)
    assert {x[0] % scales[0] for x, scales in shapes} == {0}
    assert max(x[0] // scales[0] for x, scales in shapes) > 4096
    variants = {"wide": lambda x, scales: x * scales[np.arange(len(x)) // 16 % len(scales)]}
    (failure,) = warpgauge.verify(variants, inputs, reference).failures
    assert failure["cause"] == "other-size"
    assert failure["reproduce"].startswith("arguments = inputs(")


def test_values_stay_in_the_domain():
    seen = []

    def noting(x):
        seen.extend([x.min(), x.max()])
        return twice(x)

    warpgauge.verify({"noting": noting}, (uniform(32, 64),), twice, domain=(0, 50)).assert_passed()
    assert all(0 <= each <= 50 for each in seen)
    assert max(seen) > 49


def test_kinds_can_be_chosen_and_skipped():
    _, wrong, inputs, reference = BUGS["nan"]
    assert warpgauge.verify({"wrong": wrong}, inputs, reference, skip="nan")
    results = warpgauge.verify({"wrong": wrong}, inputs, reference, stress=["layouts", "tiny"])
    assert {row["stress"] for row in results.rows} == {"none", "layouts", "tiny"}


def test_what_does_not_fit_the_budget_is_listed():
    results = warpgauge.verify({"right": twice}, (X,), twice, budget=0)
    assert len(results.rows) == 1
    assert {"shapes", "layouts", "nan"} <= {each["stress"] for each in results.skipped}
    assert all("budget" in each["message"] for each in results.skipped)


def test_a_tolerance_in_numbers_follows_longer_sums():
    rough = {"rough": lambda x: row_sums(x) * np.float32(1.001)}
    warpgauge.verify(rough, (X,), row_sums, tolerance=warpgauge.Tolerance(0.05)).assert_passed()


def test_a_wide_absolute_tolerance_hides_no_gross_error_elsewhere():
    def padded(x):
        return softmax(np.pad(x, [(0, 0), (0, -x.shape[1] % 256)]))[:, : x.shape[1]]

    results = warpgauge.verify({"padded": padded}, (normal(8, 1024),), softmax, tolerance=1e-3)
    assert [each["cause"] for each in results.failures] == ["other-size"]


def test_what_cannot_be_varied_is_listed():
    x = np.linspace(-1, 1, 256, dtype="f4")
    results = warpgauge.verify(
        {"right": twice}, (x,), twice, stress=["shapes", "magnitude", "huge"]
    )
    assert {each["stress"] for each in results.skipped} == {"shapes", "magnitude", "huge"}


def test_work_in_place_is_varied_too():
    def reference(x, y):
        x += y

    def wrong(x, y):
        np.ascontiguousarray(x)[...] += y

    results = warpgauge.verify({"right": reference, "wrong": wrong}, (X, X + 1), reference)
    assert [(each["variant"], each["cause"]) for each in results.failures] == [("wrong", "strides")]


@pytest.mark.parametrize("left", [np.logaddexp(X, 0), softmax(X.T).T.copy()])
def test_what_an_output_held_before_changes_nothing_that_is_tried(left):
    def softplus(x, out):
        np.logaddexp(x, 0, out=out)

    def tried(out):
        rows = warpgauge.verify(
            {"right": softplus}, (X, out), softplus, mutates=1, skip="thin"
        ).rows
        return [(row["shape"], row.get("change")) for row in rows]

    assert tried(left) == tried(np.full_like(X, math.nan))


def test_results_print_pickle_and_save(tmp_path):
    _, wrong, inputs, reference = BUGS["strides"]
    results = warpgauge.verify({"wrong": wrong}, {"small": inputs}, reference)
    assert "\n    arguments = warpgauge.vary(inputs['small'], " in str(results)
    assert pickle.loads(pickle.dumps(results)).failures == results.failures
    results.save(tmp_path)
    assert str(warpgauge.Results.load(tmp_path)) == str(results)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stress": "layout"}, "did you mean 'layouts'"),
        ({"skip": ["nans"]}, "did you mean 'nan'"),
        ({"domain": (1, 0)}, "low end"),
        ({"domain": 3}, "must be a pair"),
        ({"budget": -1}, "budget"),
        ({"fixed": "rows"}, "must hold extents"),
        ({"inputs": lambda n: (normal(n),)}, "defaults give the example"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        warpgauge.verify({"right": twice}, **{"inputs": (X,), "reference": twice} | options)


@pytest.mark.parametrize("seed", range(20))
def test_resized_indices_stay_valid(seed):
    dice = np.random.default_rng(seed)
    rows, count, length = (int(dice.integers(low, low + 90)) for low in (300, 100, 500))
    offsets = np.sort(np.concatenate([[0, length], dice.integers(0, length, count - 1)]))
    inputs = (normal(rows, 7), dice.permutation(rows)[:count], normal(length), offsets, rows)
    sizes = {old: int(dice.integers(10, 2 * old)) for old in (rows, count, length)}

    table, picks, x, offsets, number = warpgauge.vary(inputs, sizes)
    assert [len(table), len(picks), len(x), number] == [*sizes.values(), sizes[rows]]
    assert picks.min() >= 0 and picks.max() < len(table)
    assert len(set(picks)) == len(picks) or len(picks) > min(count, picks.max() + 1)
    assert (len(offsets), offsets[0], offsets[-1]) == (len(picks) + 1, 0, len(x))
    assert (np.diff(offsets) >= 0).all()


@pytest.mark.parametrize("change", ["sliced", "transposed", "permuted", "stepped", "misaligned"])
@pytest.mark.parametrize("dtype", ["f2", "f8", "c8", "i4"])
def test_a_layout_keeps_the_values(change, dtype):
    x = (9 * normal(3, 5, 7)).astype(dtype)
    (varied,) = warpgauge.vary((x,), change=change)
    assert np.array_equal(varied, x) and varied.dtype == x.dtype
    assert varied.strides != x.strides or varied.ctypes.data % 16 != 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": {63: 3}}, "unknown size"),
        ({"sizes": {64: 0}}, "at least 1"),
        ({"change": "masked"}, "unknown change"),
        ({"change": "permuted"}, "too few dimensions"),
        ({"change": "nan", "arrays": [1]}, "position 1"),
        ({"change": "nan", "domain": (0, math.inf)}, "outside the domain"),
    ],
)
def test_vary_names_what_it_cannot_do(options, message):
    with pytest.raises(ValueError, match=message):
        warpgauge.vary((X,), **options)
