"""`verify` on what only PyTorch has: gradients, storages and modules. Some tests need a GPU."""

import os
from pathlib import Path

import pytest
from support import run_python

import warpgauge

torch = pytest.importorskip("torch")

HAS_GPU = torch.cuda.is_available() or "WARPGAUGE_REQUIRE_GPU" in os.environ
DEVICE = "cuda" if HAS_GPU else "cpu"
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")


def normal(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0)).to(DEVICE)


def twice(x):
    return 2 * x


def causes(variants, inputs, reference, **options):
    results = warpgauge.verify({"right": reference, **variants}, inputs, reference, **options)
    return {each["variant"]: each["cause"] for each in results.failures}


def with_gradient(backward):
    class Twice(torch.autograd.Function):
        @staticmethod
        def forward(_context, x):
            return 2 * x

        @staticmethod
        def backward(_context, upstream):
            return backward(upstream)

    return Twice.apply


def as_if_dense(x):
    return x.as_strided(x.shape, torch.empty(x.shape).stride())


def test_gradients_are_checked_where_an_input_requires_one():
    variants = {
        "ones": with_gradient(lambda upstream: torch.full_like(upstream, 2)),
        "dense": with_gradient(lambda upstream: 2 * as_if_dense(upstream)),
        "forward-only": lambda x: 2 * x.detach(),
    }
    x = normal(16, 24).requires_grad_()
    options = {"stress": ["gradients", "layouts"]}
    assert causes(variants, (x,), twice, **options) == {
        "ones": "wrong-gradient",
        "dense": "strides",
    }
    assert causes(variants, (x.detach(),), twice, **options) == {}
    assert causes(variants, (x,), twice, backward=True, stress=())["forward-only"] == "exception"


def from_storage(x):
    x = x.contiguous()
    return 2 * x.as_strided(x.shape, x.stride(), 0)


def test_a_kink_that_a_length_of_one_makes_of_probabilities_raises_no_alarm():
    def distance(p, q):
        return (p - q).abs().sum()

    def by_branches(p, q):
        return torch.where(p > q, p - q, q - p).sum()

    p = normal(8, 64).softmax(-1)
    inputs = (p.clone().requires_grad_(), p.flip(0))
    assert causes({"branches": by_branches}, inputs, distance, stress=["gradients", "shapes"]) == {}


def test_a_view_keeps_its_storage_offset():
    variants = {"wrong": from_storage}
    assert causes(variants, (normal(16, 24),), twice) == {"wrong": "storage-offset"}
    assert warpgauge.compare(variants, (normal(16, 24)[8:],), twice).failures


def test_a_modules_buffers_come_back_from_infinite_input():
    norm = torch.nn.BatchNorm1d(24).to(DEVICE)
    warpgauge.verify({"same": norm}, (normal(16, 24),), norm).assert_passed()
    assert not norm.running_mean.any()


@needs_gpu
def test_a_reference_that_would_assert_only_rejects_the_input():
    labels = (normal(64, 32) > 0).float()
    loss = torch.nn.functional.binary_cross_entropy
    results = warpgauge.verify({"same": loss}, (normal(64, 32).sigmoid(), labels), loss)
    results.assert_passed()
    assert any("the reference rejects it" in each["message"] for each in results.skipped)
    assert normal(4).sum().isfinite()


@needs_gpu
def test_a_fixed_stream_is_found_and_a_refusal_to_be_captured_is_no_failure():
    def on_default_stream(x):
        y = torch.empty_like(x)
        with torch.cuda.stream(torch.cuda.default_stream()):
            return torch.mul(x, 2, out=y)

    variants = {"fixed": on_default_stream, "waits": lambda x: 2 * x + 0 * x.isnan().sum().item()}
    assert causes(variants, (normal(64, 32),), twice, skip="huge") == {"fixed": "fixed-stream"}


@needs_gpu
def test_a_32_bit_index_is_found():
    def wraps(x):
        y = 2 * x
        y.view(-1)[2**31 :] = 0
        return y

    x = normal(64, 512).bfloat16()
    assert causes({"wraps": wraps}, (x,), twice, stress="huge") == {"wraps": "index-overflow"}


def fault_when_misaligned():
    def asserts(x):
        torch._assert_async(torch.tensor(x.data_ptr() % 16 == 0, device=DEVICE))
        return 2 * x

    variants = {"faults": asserts, "swallows": lambda x: 2 * x.nan_to_num(0, torch.inf, -torch.inf)}
    results = warpgauge.verify(variants, (normal(999),), twice, skip="graph")
    print(sorted(each["cause"] for each in results.failures))


@needs_gpu
def test_what_may_fault_comes_after_every_variants_other_variations():
    program = "import verify_torch_test as t; t.fault_when_misaligned()"
    done = run_python(program, cwd=Path(__file__).parent)
    assert done.stdout.strip() == "['lost-nan', 'misaligned']", done.stderr
