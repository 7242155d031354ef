"""What is particular to PyTorch, on the CPU."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import diagnosis, failure, passes

import warpgauge

torch = pytest.importorskip("torch")


@pytest.fixture
def x() -> Any:
    return torch.randn(64, 100, generator=torch.Generator().manual_seed(1))


def twice(x: Any) -> Any:
    return 2 * x


def test_copies_keep_their_class_strides_aliasing_and_need_of_a_gradient(x: Any) -> None:
    weight = torch.nn.Parameter(x[0].clone())
    weight.label = "mine"

    def variant(a: Any, b: Any, w: Any) -> Any:
        assert (a.stride(), b.stride()) == ((1, 100), (200, 1))
        assert b.data_ptr() - a.data_ptr() == 4 * 101 != b.data_ptr() - x.data_ptr()
        assert a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()
        assert (type(w), w.requires_grad, w.is_leaf, w.label) == (type(weight), True, True, "mine")
        assert not a.requires_grad
        return a.T * w + b.sum()

    passes(variant, (x.T, x[1::2, 1:], weight), lambda a, b, w: a.T * w + b.sum())


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "int8", "bool", "complex64"])
def test_any_type_and_size_passes(dtype: str, x: Any) -> None:
    for given in (x, x[:0], x[3, 4], x[0].expand(3, 100)):
        passes(torch.clone, (given.to(getattr(torch, dtype)),), torch.clone)


def test_a_lazy_conjugate_or_negative_counts_in_inputs_and_outputs(x: Any) -> None:
    z = torch.complex(x, x.flip(0))
    passes(torch.conj, (z,), torch.conj_physical)
    assert failure(torch.clone, torch.conj, (z,))["cause"] == "wrong-value"
    passes(lambda z: z.conj().imag, (z,), lambda z: -z.imag)

    seen = []
    for lazy in (z.conj(), z.conj().imag):
        passes(lambda a: seen.append(a.clone()) or 2 * a, (lazy,), twice)
        assert torch.equal(seen[0], lazy)
        seen.clear()


class Hollow(torch.Tensor):
    @staticmethod
    def __new__(cls, inner: Any) -> Any:
        return torch.Tensor._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype)

    @classmethod
    def __torch_dispatch__(cls, _operation: Any, _types: Any, arguments: Any, _options: Any = None):
        return Hollow(arguments[0])


def test_a_tensor_with_no_data_is_refused(x: Any) -> None:
    assert "this Hollow does not hold its elements" in diagnosis(Hollow, twice, (x,))
    for tensor in (Hollow(x), x.to_sparse()):
        with pytest.raises(BufferError, match="argument 1 cannot be read: this"):
            warpgauge.compare({"twice": twice}, (tensor,), twice)


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")
def test_a_tensor_on_a_read_only_map(x: Any, tmp_path: Path) -> None:
    np.save(tmp_path / "x.npy", x.numpy())
    passes(twice, (torch.from_numpy(np.load(tmp_path / "x.npy", mmap_mode="r")),), twice)


def all_but_the_last_row(x: Any) -> Any:
    y = torch.empty_like(x)
    y[:-1] = 2 * x[:-1]
    return y


@torch.library.custom_op("warpgauge_test::unfinished", mutates_args=())
def unfinished(x: torch.Tensor) -> torch.Tensor:
    return all_but_the_last_row(x)


@torch.library.custom_op("warpgauge_test::finished", mutates_args=())
def finished(x: torch.Tensor) -> torch.Tensor:
    return torch.mul(x, 2, out=torch.empty_like(x))


@pytest.mark.parametrize("wrong", [all_but_the_last_row, unfinished])
def test_a_new_tensor_holds_poison_also_in_a_custom_operator(wrong: Any, x: Any) -> None:
    assert "(row 63, column 99) were never written" in diagnosis(wrong, finished, (x,))


@pytest.mark.parametrize(
    "make",
    [
        torch.empty_like,
        torch.zeros_like,
        torch.clone,
        torch.neg,
        lambda x: x.sort()[0],
        lambda x: x @ torch.eye(100),
    ],
)
def test_a_new_tensor_has_guard_bands(make: Any, x: Any) -> None:
    def wrong(x: Any) -> Any:
        y = make(x).copy_(2 * x)
        np.lib.stride_tricks.as_strided(y.numpy(), (6402,), (4,))[-2:] = 0
        return y

    assert "past its end, at elements 6400..6401 of 6400" in diagnosis(wrong, twice, (x,))


def test_guard_bands_leave_views_and_lazy_results_as_they_are(x: Any) -> None:
    def through_views(x: Any) -> Any:
        y = x + 0
        for part in torch.unsafe_split(y, 16):
            part.mul_(2)
        return y

    def through_sparse_values(x: Any) -> Any:
        y = x.to_sparse()
        y.values().mul_(2)
        return y.to_dense()

    def conjugate_factor(x: Any) -> Any:
        u, s, vh = torch.linalg.svd(torch.complex(x, x).cdouble(), full_matrices=False)
        return 2 * (u * s @ vh).imag.float()

    def with_lazy_zeros(x: Any) -> Any:
        leaf = x.detach().requires_grad_()
        return 2 * x + torch.autograd.grad(leaf.sgn().sum(), leaf)[0]

    for right in (through_views, through_sparse_values, conjugate_factor, with_lazy_zeros):
        passes(right, (x,), twice)


@pytest.mark.filterwarnings("ignore:An output with one or more elements was resized")
def test_a_guarded_tensor_can_be_resized(x: Any) -> None:
    passes(lambda x: torch.empty(3).resize_(x.shape).copy_(2 * x), (x,), twice)
    passes(lambda x: torch.mul(x, 2, out=torch.empty(0)), (x,), twice)
    passes(lambda x: torch.mul(x, 2, out=torch.empty(3)), (x,), twice)


def test_compiled_code_is_what_gets_checked_and_timed(x: Any) -> None:
    def broken_backend(_graph: Any, _inputs: Any) -> Any:
        return lambda x: (3 * x,)

    wrong = torch.compile(lambda x: x + x, backend=broken_backend)
    right = torch.compile(lambda x: 2 * x, backend="aot_eager", fullgraph=True)
    assert failure(wrong, right, (x,), reference=twice)["cause"] == "wrong-value"


def test_a_variant_may_take_a_gradient(x: Any) -> None:
    def gradient(x: Any) -> Any:
        return torch.autograd.grad(x.square().sum(), x)[0]

    passes(gradient, (x.requires_grad_(),), twice)
    assert x.grad is None


def test_a_custom_operator_sees_lazy_bits_and_may_take_only_lists(x: Any) -> None:
    @torch.library.custom_op("warpgauge_test::squares", mutates_args=())
    def squares(zs: list[torch.Tensor], rows: int) -> torch.Tensor:
        y = torch.empty_like(zs[0])
        y[:rows] = (zs[0].conj() * zs[0])[:rows]
        return y

    z = torch.complex(x, x.flip(0))
    found = failure(lambda z: squares([z], 63), lambda z: squares([z], 64), (z,))
    assert found["cause"] == "unwritten"


def test_a_tensors_own_tensors_are_copied_and_it_may_be_moved(x: Any) -> None:
    x.scale = torch.ones(1)
    passes(lambda x: 2 * x.share_memory_() + x.scale.zero_(), (x,), twice)
    assert x.scale == 1
    assert not x.is_shared()
