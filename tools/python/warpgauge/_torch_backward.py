"""Adds a backward pass to each function, on one random upstream gradient."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import torch

from warpgauge import _outputs
from warpgauge._arguments import Args, Copies, name_of
from warpgauge._binding import Differentiated, Function
from warpgauge._frameworks import spare_copy
from warpgauge._torch_modules import counterparts, parameters_of


class _Intermediate(torch.autograd.Function):  # type: ignore[misc]
    """The same memory as a result of an operation, since autograd lets nobody change a leaf."""

    @staticmethod
    def forward(_context: Any, leaf: Any) -> Any:
        return leaf.detach()

    @staticmethod
    def backward(_context: Any, gradient: Any) -> Any:
        return gradient


def _needs_gradient(value: object) -> bool:
    return isinstance(value, torch.Tensor) and bool(value.requires_grad)


def _forward(function: Callable[..., Any], copies: Copies) -> tuple[Any, dict[str, Any]]:
    """Returns what the function did, and the arguments that need a gradient by their names."""
    leaves = {}

    def from_leaf(array: Any, name: str) -> Any:
        if not _needs_gradient(array):
            return array
        leaves[name] = array
        return _Intermediate.apply(array)

    with torch.enable_grad():
        return copies.map(from_leaf).passed_to(function), leaves


def _weights_behind(outputs: Mapping[str, Any], arguments: Iterable[Any]) -> list[Any]:
    """The other leaves that the outputs depend on, such as the parameters of modules."""
    waiting = [output.grad_fn for output in outputs.values() if _needs_gradient(output)]
    seen = set()
    leaves = []
    while waiting:
        node = waiting.pop()
        if node is None or node in seen:
            continue
        seen.add(node)
        if hasattr(node, "variable"):
            leaves.append(node.variable)
        waiting += [earlier for earlier, _ in reversed(node.next_functions)]
    known = {id(argument) for argument in arguments}
    return [leaf for leaf in leaves if id(leaf) not in known]


def _named(weights: list[Any], reference: object, values: Args) -> dict[str, Any]:
    """In the order of the modules that hold them, and under those modules' names for them."""
    known = list(parameters_of(reference).items())
    for key, value in values.by_key().items():
        known += [(f"{name_of(key)}.{name}", each) for name, each in parameters_of(value).items()]
    known += [
        (f"weight {i + 1}, of shape {tuple(each.shape)}", each) for i, each in enumerate(weights)
    ]
    left = {id(each) for each in weights}
    named = {}
    for name, each in known:
        if id(each) in left:
            left.remove(id(each))
            named[name] = each
    return named


def _matched(
    theirs: Mapping[str, Any], ours: list[Any], by_name: Mapping[str, Any]
) -> dict[str, Any]:
    """Our weight for each of theirs: the same one, its namesake, or one of equal values."""
    shared = {id(each) for each in ours} & {id(each) for each in theirs.values()}
    left = [each for each in ours if id(each) not in shared]

    def own(name: str, weight: Any) -> Any:
        if id(weight) in shared:
            return weight
        if name in by_name:
            return by_name[name]
        equal = (i for i, each in enumerate(left) if torch.equal(each, weight.to(each)))
        position = next(equal, None)
        return weight if position is None else left.pop(position)

    return {name: own(name, weight) for name, weight in theirs.items()}


class _BothPasses:
    """A function's forward and backward pass. Nothing is added to any `grad`."""

    def __init__(
        self, function: Callable[..., Any], weights: Mapping[str, Any], by_name: Mapping[str, Any]
    ) -> None:
        """`weights` are the reference's, and `by_name` has those of ours that are known."""
        self._function = function
        self._match = partial(_matched, weights, by_name=by_name)
        self._weights: dict[str, Any] | None = None

    def __call__(self, copies: Copies) -> Differentiated:
        returned, leaves = _forward(self._function, copies)
        outputs = _outputs.by_name(returned, "it")
        names = [name for name in copies.upstream if _needs_gradient(outputs.get(name))]
        if not names:
            raise ValueError(
                f"{' or '.join(copies.upstream)} must be a tensor that has a backward pass"
            )
        if self._weights is None:
            self._weights = self._match(_weights_behind(outputs, leaves.values()))
        leaves.update(self._weights)
        found = torch.autograd.grad(
            [outputs[name] for name in names],
            list(leaves.values()),
            [copies.upstream[name].to(outputs[name]) for name in names],
            allow_unused=True,
        )

        def gradients() -> dict[str, Any]:
            return {
                f"gradient of {name}": torch.zeros_like(leaf) if each is None else each
                for (name, leaf), each in zip(leaves.items(), found, strict=True)
            }

        return Differentiated(returned, gradients)


def _on_spare_upstream(both_passes: _BothPasses, copies: Copies) -> Differentiated:
    """Whatever the reference does to the upstream gradient is no output."""
    spare = {name: gradient.clone() for name, gradient in copies.upstream.items()}
    return both_passes(copies._replace(upstream=spare))


def _upstream_for(outputs: Mapping[str, Any], leaves: Iterable[Any]) -> dict[str, Any]:
    """Its values fit the leaves' type, which is the variants' if the reference has widened."""
    data = max(leaves, key=lambda leaf: leaf.dim())
    narrow = data.dtype
    upstream: dict[str, Any] = {}
    for name, output in outputs.items():
        if not _needs_gradient(output):
            continue
        has_widened = output.dtype == torch.float64 and not narrow.is_complex
        gradient = torch.empty_like(output, dtype=narrow if has_widened else output.dtype)
        gradient.normal_(
            generator=torch.Generator(output.device).manual_seed(len(upstream) + 0x5EED)
        )
        if narrow.is_floating_point and gradient.is_floating_point():
            gradient = gradient.to(narrow).to(gradient.dtype)
        upstream[name] = gradient.to(data.device)
    return upstream


def with_gaps(gradient: Any) -> Any:
    return torch.stack([gradient, torch.zeros_like(gradient)], -1)[..., 0]


def with_backward(
    reference: Callable[..., Any], variants: Mapping[str, Callable[..., Any]], values: Args
) -> tuple[dict[str, Any], Function, dict[str, Function]]:
    """Returns the upstream gradients, and the functions with their backward passes."""
    spares = Copies.of(values).map(lambda array, _name: spare_copy(array))
    returned, leaves = _forward(reference, spares)
    outputs = _outputs.by_name(returned, "the reference")
    if not any(map(_needs_gradient, outputs.values())):
        raise ValueError(
            "backward=True needs a reference that returns a tensor with a gradient, and so an "
            "argument or a parameter with requires_grad"
        )
    weights = _named(_weights_behind(outputs, leaves.values()), reference, values)
    return (
        _upstream_for(outputs, [*leaves.values(), *weights.values()]),
        Function(reference, partial(_on_spare_upstream, _BothPasses(reference, weights, weights))),
        {
            name: Function(variant, _BothPasses(variant, weights, counterparts(variant, reference)))
            for name, variant in variants.items()
        },
    )
