"""Gradients, modules and updates in place with PyTorch, on the CPU and on any GPU."""

import copy
import os

import pytest
from support import diagnosis, failure, passes

import warpgauge
from warpgauge import Args

torch = pytest.importorskip("torch")
functional = torch.nn.functional


@pytest.fixture(params=["cpu", "cuda"], autouse=True)
def device(request):
    has_gpu = torch.cuda.is_available() or os.environ.get("WARPGAUGE_REQUIRE_GPU")
    if request.param == "cuda" and not has_gpu:
        pytest.skip("no GPU")
    torch.manual_seed(1)
    return request.param


def gated(a, b):
    return functional.silu(a) * b


def fused(slip=1.0, overwrites=False):
    class Fused(torch.autograd.Function):
        @staticmethod
        def forward(context, a, b):
            context.save_for_backward(a, b)
            return gated(a.float(), b.float()).to(a.dtype)

        @staticmethod
        def backward(context, upstream):
            saved = context.saved_tensors
            a, b, g = (each.float() for each in (*saved, upstream))
            s = torch.sigmoid(a)
            found = g * b * s * (1 + slip * a * (1 - s)), g * a * s
            if not overwrites:
                return found
            upstream.data.zero_()
            return tuple(old.data.copy_(new) for old, new in zip(saved, found, strict=True))

    return Fused.apply


def leaves(device, dtype=torch.float32):
    return tuple(torch.randn(16, 64, device=device, dtype=dtype, requires_grad=True) for _ in "ab")


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_wrong_backward_pass_fails_only_with_backward(device, dtype):
    inputs = leaves(device, dtype)
    passes(fused(slip=0.9), inputs, gated)
    message = diagnosis(fused(slip=0.9), fused(), inputs, reference=gated, backward=True)
    assert message.startswith("gradient of argument 1")
    assert all(each.grad is None for each in inputs)


def test_a_backward_pass_that_ignores_its_upstream_gradient_fails(device):
    def ignoring(a, b):
        result = gated(a, b).sum()
        result.register_hook(torch.ones_like)
        return result

    def right(a, b):
        return gated(a, b).sum()

    assert "gradient" in diagnosis(ignoring, right, leaves(device), backward=True)


def test_it_may_overwrite_the_upstream_gradient_and_what_mutates_names(device):
    inputs = leaves(device)
    passes(fused(overwrites=True), inputs, gated, backward=True, mutates=(0, 1))
    found = failure(fused(overwrites=True), gated, inputs, backward=True, mutates=0)
    assert found["cause"] == "changed-input"


def test_the_reference_may_widen_or_work_in_place(device):
    inputs = leaves(device, torch.bfloat16)
    passes(fused(), inputs, lambda a, b: gated(a.double(), b.double()), backward=True)
    passes(lambda a, b: a.mul_(2), inputs, lambda a, b: a.add_(a), backward=True)


def test_a_missing_gradient_is_wrong(device):
    assert "gradient of argument 2" in diagnosis(
        lambda a, b: gated(a, b.detach()), gated, leaves(device), backward=True
    )
    assert "has a backward pass" in diagnosis(
        lambda a, b: gated(a, b).detach(), gated, leaves(device), backward=True
    )


def test_a_gradient_at_a_tie_of_whole_numbers_may_go_to_either(device):
    x = torch.randint(1, 5, (8, 64), device=device).float().requires_grad_()

    def shared(x):
        return x.amax(-1)

    def to_the_least(x):
        least = x.amin(-1)
        return x.detach().amax(-1) + (least - least.detach())

    passes(lambda x: x.max(-1).values, (x,), shared, backward=True)
    assert "gradient of argument 1" in diagnosis(to_the_least, shared, (x,), backward=True)


def test_something_must_require_a_gradient(device):
    with pytest.raises(ValueError, match="requires_grad"):
        warpgauge.compare(
            {"mine": gated}, (torch.randn(4, device=device),) * 2, gated, backward=True
        )


class Affine(torch.nn.Module):
    """torch.nn.Linear under other names."""

    def __init__(self, linear, detaches=False):
        super().__init__()
        self.matrix, self.shift = (copy.deepcopy(each) for each in linear.parameters())
        self.detaches = detaches

    def forward(self, x):
        return x @ self.matrix.T + (self.shift.detach() if self.detaches else self.shift)


def test_modules_have_their_parameters_gradients_checked(device):
    linear = torch.nn.Linear(32, 8, device=device)
    inputs = (torch.randn(16, 32, device=device),)
    wrong = Affine(linear, detaches=True)
    assert "gradient of bias" in diagnosis(
        wrong, Affine(linear), inputs, reference=linear, backward=True
    )

    def sharing(x):
        return functional.linear(x, linear.weight, linear.bias)

    passes(sharing, inputs, linear, backward=True)
    assert "gradient of weight" in diagnosis(
        lambda x: functional.linear(x, linear.weight.detach(), linear.bias),
        linear,
        inputs,
        reference=sharing,
        backward=True,
    )
    passes(lambda model, x: model(x), (linear, *inputs), torch.nn.Linear.forward, backward=True)
    assert linear.weight.grad is None


def test_weights_are_found_inside_a_lambda(device):
    linear = torch.nn.Linear(32, 8, device=device)
    right, wrong = Affine(linear), Affine(linear, detaches=True)
    inputs = (torch.randn(16, 32, device=device, requires_grad=True),)
    passes(lambda x: right(x), inputs, linear, backward=True)
    message = diagnosis(
        lambda x: wrong(x), right, inputs, reference=lambda x: linear(x), backward=True
    )
    assert "of shape (8,)" in message


def test_a_module_with_other_weights_is_told_so(device):
    ours, theirs = (torch.nn.Linear(32, 8, device=device) for _ in "ab")
    assert "load_state_dict" in diagnosis(ours, theirs, (torch.randn(16, 32, device=device),))


def test_a_module_keeps_its_running_statistics(device):
    norm = torch.nn.BatchNorm1d(8, device=device)
    passes(norm, (torch.randn(64, 8, device=device) + 1,), norm)
    assert not norm.running_mean.any()
    assert norm.num_batches_tracked == 0


def adam(weight, gradient, mean, square, *, step, fault=0):
    step += 1
    mean.lerp_(gradient, 0.1)
    square.mul_(0.999).addcmul_(gradient, gradient, value=0.001)
    count = step.item() - fault
    weight.addcdiv_(
        mean, (square / (1 - 0.999**count)).sqrt() + 1e-8, value=-1e-2 / (1 - 0.9**count)
    )


def test_an_optimiser_step_with_its_count_on_the_host(device):
    weight, gradient, mean = (torch.randn(999, device=device) for _ in "abc")
    inputs = Args(weight, gradient, mean, torch.rand(999, device=device), step=torch.tensor(3.0))
    wrong = diagnosis(lambda *arrays, step: adam(*arrays, step=step, fault=1), adam, inputs)
    assert wrong.startswith("argument 1 (which the reference changes)")
    assert inputs.keywords["step"] == 3


@pytest.mark.parametrize("launch", ["auto", "single", "stream", "graph"])
def test_every_launch_mode_and_path_takes_such_functions(device, launch):
    paths = ["device", "pinned", "pageable"] if device == "cuda" else ["device"]
    a, b = (torch.randn(999, device=device) for _ in "ab")
    for inputs, right, wrong, options in [
        ((a, b), torch.Tensor.add_, torch.Tensor.sub_, {}),
        (Args(a, b, out=torch.zeros_like(a)), torch.add, torch.sub, {}),
        (leaves(device), gated, fused(slip=0.9), {"backward": True}),
    ]:
        variants = {"right": right, "wrong": wrong}
        results = warpgauge.compare(variants, inputs, right, launch=launch, paths=paths, **options)
        assert [row["variant"] for row in results.rows] == ["right"] * len(paths), results
        assert [row["variant"] for row in results.failures] == ["wrong"] * len(paths), results


def test_a_batch_is_flagged_only_if_a_call_changes_its_input(device):
    if device == "cpu":
        pytest.skip("the CPU has no batches")
    variants = {"plain": gated, "overwrites": fused(overwrites=True)}
    results = warpgauge.compare(
        variants,
        leaves(device),
        lambda a, b: gated(a.cpu().double(), b.cpu().double()),
        backward=True,
        mutates=(0, 1),
        launch="graph",
        cache="warm",
    )
    assert ["in-place-repeated" in row["flags"] for row in results.rows] == [False, True], results


def test_work_in_place_on_another_stream_is_caught(device):
    if device == "cpu":
        pytest.skip("the CPU has no streams")
    side = torch.cuda.Stream()

    def on_side(a, b):
        with torch.cuda.stream(side):
            a.add_(b)

    inputs = tuple(torch.randn(999, device=device) for _ in "ab")
    assert failure(on_side, torch.Tensor.add_, inputs)["cause"] == "wrong-stream"
