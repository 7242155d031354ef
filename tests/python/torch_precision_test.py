"""PyTorch's short types and precision switches, on the CPU and on a GPU if there is one."""

from typing import Any

import pytest
from support import diagnosis, passes

import warpgauge

torch = pytest.importorskip("torch")
functional = torch.nn.functional
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def normal(request: pytest.FixtureRequest) -> Any:
    generator = torch.Generator().manual_seed(1)
    return lambda *shape: torch.randn(shape, generator=generator).to(request.param)


def attention(q: Any, k: Any, v: Any) -> Any:
    return torch.softmax(q @ k.mT / q.shape[-1] ** 0.5, -1) @ v


@pytest.mark.parametrize("reference", [attention, functional.scaled_dot_product_attention])
def test_flash_attention_passes_in_bfloat16(reference: Any, normal: Any) -> None:
    flash = functional.scaled_dot_product_attention

    def without_the_last_key(q: Any, k: Any, v: Any) -> Any:
        return flash(q, k[:, :, :-1], v[:, :, :-1])

    inputs = tuple(normal(1, 2, 128, 32).bfloat16() for _ in "qkv")
    assert "wrong" in diagnosis(without_the_last_key, flash, inputs, reference=reference)


def test_two_layers_in_bfloat16_may_not_be_five_percent_off(normal: Any) -> None:
    def layers(x: Any, u: Any, v: Any) -> Any:
        return functional.gelu(x @ u) @ v

    def fused(*inputs: Any) -> Any:
        return layers(*(each.float() for each in inputs)).bfloat16()

    inputs = tuple(
        each.bfloat16() for each in (normal(32, 64), normal(64, 128) / 8, normal(128, 64))
    )
    message = diagnosis(lambda *inputs: layers(*inputs) * 1.05, fused, inputs, reference=layers)
    assert "about 1.05 times the right ones" in message


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_float8_goes_in_and_out(dtype: Any, normal: Any) -> None:
    def scaled_by(factor: float) -> Any:
        return lambda x: (x.float() * factor).to(dtype)

    x = normal(64, 64)
    for given in (x, x.to(dtype)):
        assert "wrong" in diagnosis(scaled_by(2.2), scaled_by(1.7), (given,))
    passes(lambda x: (x / (1 / 1.7)).to(dtype), (x,), scaled_by(1.7))


def test_a_reference_may_call_backward(normal: Any) -> None:
    def reference(x: Any, dy: Any) -> Any:
        torch.softmax(x, -1).backward(dy)
        return x.grad

    def by_hand(x: Any, dy: Any) -> Any:
        y = torch.softmax(x.detach(), -1)
        return y * (dy - (y * dy).sum(-1, keepdim=True))

    inputs = normal(32, 200).requires_grad_(), normal(32, 200)
    assert "wrong" in diagnosis(
        lambda x, dy: by_hand(x, dy) * 1.001, by_hand, inputs, reference=reference
    )


def test_autocast_stays_with_the_variant_that_switched_it_on(normal: Any) -> None:
    inputs = normal(64, 256), normal(256, 64)
    device = inputs[0].device.type

    def leaves_it_on(a: Any, b: Any) -> Any:
        torch.set_autocast_enabled(device, True)
        return (a @ b).float()

    assert "behaves like" in diagnosis(leaves_it_on, torch.matmul, inputs)
    assert not torch.is_autocast_enabled(device)


def test_the_callers_autocast_does_not_reach_the_exact_answer(normal: Any) -> None:
    a, b = normal(64, 256), normal(256, 64)
    with torch.autocast(a.device.type, torch.bfloat16):
        row = passes(torch.matmul, (a, b), torch.matmul)
        assert torch.is_autocast_enabled(a.device.type)
    assert row["precision"] == "bf16"


@needs_gpu
def test_a_variant_cannot_loosen_its_check_by_switching_tf32_on() -> None:
    def switches_it_on(a: Any, b: Any) -> Any:
        torch.backends.cuda.matmul.allow_tf32 = True
        return a @ b

    inputs = tuple(torch.randn(2, 512, 512, device="cuda"))
    assert "behaves like TF32" in diagnosis(switches_it_on, torch.matmul, inputs)
    assert not torch.backends.cuda.matmul.allow_tf32
    variants = {"tf32": switches_it_on, "plain": torch.matmul}
    results = warpgauge.compare(variants, inputs, torch.matmul, tolerance="tf32")
    assert [row["precision"] for row in results.rows] == ["tf32", "f32"]


@needs_gpu
def test_a_reference_in_tf32_excuses_no_more_than_tf32() -> None:
    inputs = torch.randn(4, 64, 28, 28, device="cuda"), torch.randn(64, 64, 3, 3, device="cuda")
    convolve = functional.conv2d
    assert "wrong" in diagnosis(lambda x, w: convolve(x, w) * 1.005, convolve, inputs)


def test_a_check_gets_tensors_like_the_references(normal: Any) -> None:
    x = normal(8, 50).bfloat16()

    def check(got: Any, want: Any) -> None:
        assert (got[0].dtype, got[0].device, got[1].shape) == (x.dtype, x.device, (8,))
        torch.testing.assert_close(got, want)

    message = diagnosis(lambda x: x.min(-1), lambda x: x.max(-1), (x,), check=check)
    assert "not close" in message
