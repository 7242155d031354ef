"""Fresh input shows what a variant remembers, and keeps what a right one may rely on."""

from typing import Any

import numpy as np
import pytest
from support import Function, diagnosis, failure, passes

SEEDS = pytest.mark.parametrize("seed", range(4))


def remembering(plan: Function, finish: Function) -> Function:
    """A variant that makes its plan on its first call only."""
    plans: list[Any] = []

    def variant(*arguments: Any) -> Any:
        if not plans:
            plans.append(plan(*arguments))
        return finish(plans[0], *arguments)

    return variant


def offsets(random: Any, rows: int) -> Any:
    return np.concatenate([[0], random.integers(1, 9, rows).cumsum()])


REMEMBERED = {
    "signs": (lambda r: (r.standard_normal(500),), lambda x: x > 0, lambda p, x: x * p),
    "count of signs": (
        lambda r: (r.standard_normal(501),),
        lambda x: (x > 0).sum(),
        lambda p, x: x * p,
    ),
    "order": (lambda r: (r.random(500),), np.argsort, lambda p, x: x[p]),
    "order in rows": (
        lambda r: (r.random((40, 40)),),
        np.argsort,
        lambda p, x: np.take_along_axis(x, p, -1),
    ),
    "order of integers": (lambda r: (r.integers(0, 99, 500),), np.argsort, lambda p, x: x[p]),
    "indices": (
        lambda r: (r.random(50), r.integers(0, 50, 500)),
        lambda _, i: i.copy(),
        lambda p, x, _: x[p],
    ),
    "mask": (
        lambda r: (r.random(500), r.random(500) < 0.5),
        lambda _, mask: mask.copy(),
        lambda p, x, _: x * p,
    ),
    "offsets": (
        lambda r: (r.random(900), offsets(r, 100)),
        lambda _, starts: starts.copy(),
        lambda p, x, _: np.add.reduceat(x, p),
    ),
    "counts": (
        lambda r: (r.integers(0, 8, 500), r.random(500)),
        lambda keys, _: np.bincount(keys),
        lambda p, keys, x: np.bincount(keys, x) / p,
    ),
    "two lists of offsets": (
        lambda r: (offsets(r, 50), offsets(r, 50), r.random(50)),
        lambda q, k, _: np.diff(q) * np.diff(k),
        lambda p, _q, _k, x: p * x,
    ),
    "sorted segments": (
        lambda r: (np.sort(r.integers(1, 50, 200)), np.sort(r.integers(1, 9, 200)), r.random(200)),
        lambda rows, columns, _: rows + columns,
        lambda p, _rows, _columns, x: p * x,
    ),
    "indices beside a workspace": (
        lambda r: (r.permutation(99), r.random(99), r.random(5)),
        lambda order, _x, _unused: order.copy(),
        lambda p, _order, x, _unused: x[p],
    ),
    "maximum": (lambda r: (r.random(500),), np.max, lambda p, x: x / p),
}


@SEEDS
@pytest.mark.parametrize("what", REMEMBERED)
def test_a_remembered_plan_is_caught(what: str, seed: int) -> None:
    make, plan, finish = REMEMBERED[what]

    def right(*arguments: Any) -> Any:
        return finish(plan(*arguments), *arguments)

    inputs = make(np.random.default_rng(seed))
    assert failure(remembering(plan, finish), right, inputs)["cause"] == "stale-answer"


def invert(order: Any) -> Any:
    inverse = np.zeros(len(order), np.int64)
    inverse[order] = np.arange(len(order))
    return inverse


def sorted_runs(random: Any) -> tuple[Any, Any]:
    starts = offsets(random, 100)
    return np.concatenate([np.sort(random.random(n)) for n in np.diff(starts)]), starts


def positive_definite(random: Any) -> tuple[Any]:
    a = random.standard_normal((20, 40))
    return (a @ a.T,)


def with_mean(random: Any) -> tuple[Any, Any]:
    x = random.standard_normal((30, 50))
    return x, (x * x).mean(1)


def boxes(random: Any) -> tuple[Any]:
    corners = random.standard_normal((200, 2))
    return (np.hstack([corners, corners + random.random((200, 2))]),)


def depths(parents: Any) -> Any:
    found = np.zeros_like(parents)
    for node in range(1, len(parents)):
        found[node] = found[parents[node]] + 1
    return found


def depths_in_any_order(parents: Any) -> Any:
    nodes, found = np.arange(len(parents)), np.zeros_like(parents)
    for _ in range(len(parents)):
        found += nodes != 0
        nodes = parents[nodes]
    return found


# Each has an input, a variant that relies on its structure, and a reference that does not.
RELIED_ON = {
    "permutation": (lambda r: (r.permutation(500),), invert, np.argsort),
    "sorted": (
        lambda r: (np.sort(r.standard_normal(99)), r.standard_normal(500)),
        np.searchsorted,
        lambda edges, x: (edges < x[:, None]).sum(1),
    ),
    "sorted integers": (
        lambda r: (np.sort(r.integers(2**60, 2**61, 99)),),
        lambda x: x[::-1],
        lambda x: np.sort(x)[::-1],
    ),
    "sorted rows": (lambda r: (np.sort(r.standard_normal((9, 50))),), np.copy, np.sort),
    "sorted runs": (
        sorted_runs,
        lambda x, starts: x[starts[:-1]],
        lambda x, starts: np.minimum.reduceat(x, starts[:-1]),
    ),
    "symmetry": (positive_definite, lambda a: a.sum(0), lambda a: a.sum(1)),
    "definiteness": (positive_definite, lambda a: np.linalg.cholesky(a), np.linalg.cholesky),
    "triangle": (lambda r: (np.tril(r.standard_normal((20, 20))),), np.tril, np.copy),
    "probabilities": (
        lambda r: (r.dirichlet(np.ones(10), 50),),
        lambda p: 1 - p[:, 0],
        lambda p: p[:, 1:].sum(1),
    ),
    "one sign": (lambda r: (r.random(500),), np.sqrt, lambda x: np.sqrt(abs(x))),
    "saved mean": (
        with_mean,
        lambda x, mean: x / mean[:, None],
        lambda x, _: x / (x * x).mean(1)[:, None],
    ),
    "boxes": (boxes, lambda b: b[:, 2:] - b[:, :2], lambda b: abs(b[:, 2:] - b[:, :2])),
    "bounds": (
        lambda r: (low := r.standard_normal(99), low + r.random(99)),
        lambda low, high: high - low,
        lambda low, high: abs(high - low),
    ),
    "unit diagonal": (
        lambda r: (np.tril(r.standard_normal((9, 9)), -1) + np.eye(9),),
        lambda a: np.tril(a, -1) + np.eye(9),
        np.copy,
    ),
    "band": (
        lambda r: (np.triu(np.tril(r.standard_normal((20, 20)), 1), -1),),
        lambda a: np.triu(np.tril(a, 1), -1),
        np.copy,
    ),
    "hermitian": (
        lambda r: ((a := r.standard_normal((9, 9)) + 1j * r.random((9, 9))) + a.conj().T,),
        lambda a: a.conj().T,
        np.copy,
    ),
    "causal mask": (
        lambda r: (r.standard_normal((8, 32)), np.tri(8, 32, 24, dtype=bool)),
        lambda x, _: np.tril(x, 24),
        np.multiply,
    ),
    "lengths beside offsets": (
        lambda r: (starts := offsets(r, 8), np.diff(starts), r.random(8)),
        lambda starts, _, x: starts[1:] * x,
        lambda starts, lengths, x: (starts[:-1] + lengths) * x,
    ),
    "log-probabilities": (
        lambda r: (np.log(r.dirichlet(np.ones(10), 50)),),
        lambda x: -x[:, 0],
        lambda x: np.log(np.exp(x).sum(1)) - x[:, 0],
    ),
    "unit columns": (
        lambda r: (np.linalg.qr(r.standard_normal((50, 8)))[0],),
        np.copy,
        lambda q: q / np.linalg.norm(q, axis=0),
    ),
    "grouped keys": (
        lambda r: (np.repeat(r.permutation(20), r.integers(2, 9, 20)),),
        lambda keys: np.sort(keys[np.r_[True, keys[1:] != keys[:-1]]]),
        np.unique,
    ),
    "parents": (
        lambda r: ((r.random(200) * np.arange(200)).astype(int),),
        depths,
        depths_in_any_order,
    ),
}


@SEEDS
@pytest.mark.parametrize("what", RELIED_ON)
def test_a_variant_may_rely_on_its_inputs_structure(what: str, seed: int) -> None:
    make, variant, reference = RELIED_ON[what]
    passes(variant, make(np.random.default_rng(seed)), reference, tolerance=1e-9)


def test_a_reference_can_reject_input_without_a_property_that_no_rule_knows() -> None:
    angles = np.random.default_rng(1).standard_normal(99)
    inputs = (np.cos(angles), np.sin(angles))

    def inverse(cos: Any, sin: Any) -> Any:
        return 1 / (cos + 1j * sin)

    def inverse_on_the_circle(cos: Any, sin: Any) -> Any:
        assert np.allclose(np.hypot(cos, sin), 1)
        return inverse(cos, sin)

    def conjugate(cos: Any, sin: Any) -> Any:
        return cos - 1j * sin

    assert "have the reference raise" in diagnosis(conjugate, inverse, inputs, tolerance=1e-9)
    passes(conjugate, inputs, inverse_on_the_circle, tolerance=1e-9)
