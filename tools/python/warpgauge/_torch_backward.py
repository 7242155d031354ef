"""Adds a backward pass to each function, on one random upstream gradient."""

import copy
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import torch

from warpgauge import _outputs
from warpgauge._arguments import Args, Copies, arrays_in, name_of
from warpgauge._binding import Differentiated, Function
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


def _gradients(
    returned: Any, upstream: Mapping[str, Any], leaves: Mapping[str, Any]
) -> dict[str, Any]:
    """None stands for a leaf that no output depends on. Nothing is added to any `grad`."""
    outputs = _outputs.by_name(returned, "it")
    names = [name for name in upstream if _needs_gradient(outputs.get(name))]
    if not names:
        raise ValueError(f"{' or '.join(upstream)} must be a tensor that has a backward pass")
    found = torch.autograd.grad(
        [outputs[name] for name in names],
        list(leaves.values()),
        [upstream[name].to(outputs[name]) for name in names],
        allow_unused=True,
    )
    return dict(zip(leaves, found, strict=True))


def _both_passes(
    function: Callable[..., Any], weights: Mapping[str, Any], copies: Copies
) -> Differentiated:
    returned, leaves = _forward(function, copies)
    leaves.update(weights)
    found = _gradients(returned, copies.upstream, leaves)

    def gradients() -> dict[str, Any]:
        return {
            f"gradient of {name}": torch.zeros_like(leaves[name]) if each is None else each
            for name, each in found.items()
        }

    return Differentiated(returned, gradients)


def _both_passes_of_reference(
    reference: Callable[..., Any], weights: Mapping[str, Any], copies: Copies
) -> Differentiated:
    """Whatever it does to the upstream gradient is no output."""
    spare = {name: gradient.clone() for name, gradient in copies.upstream.items()}
    return _both_passes(reference, weights, copies._replace(upstream=spare))


def _upstream_for(outputs: Mapping[str, Any], leaves: Iterable[Any]) -> dict[str, Any]:
    """Its values fit the leaves' type, which is the variants' if the reference has widened."""
    narrow = max(leaves, key=lambda leaf: leaf.dim()).dtype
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
        upstream[name] = gradient
    return upstream


def _weights_in_reach(
    reference: Callable[..., Any], variants: Iterable[Callable[..., Any]], values: Args
) -> dict[str, Any]:
    """The parameters of every module that the reference might use, each once."""
    named = list(parameters_of(reference).items())
    for key, value in values.by_key().items():
        named += [(f"{name_of(key)}.{name}", each) for name, each in parameters_of(value).items()]
    for variant in variants if not parameters_of(reference) else ():
        named += parameters_of(variant).items()
    weights: dict[str, Any] = {}
    for name, each in named:
        if each.requires_grad and all(each is not other for other in weights.values()):
            weights.setdefault(name, each)
    return weights


def with_backward(
    reference: Callable[..., Any], variants: Mapping[str, Callable[..., Any]], values: Args
) -> tuple[dict[str, Any], Function, dict[str, Function]]:
    """Returns the upstream gradients, and the functions with their backward passes."""
    weights = _weights_in_reach(reference, variants.values(), values)
    if not weights and not any(map(_needs_gradient, arrays_in(values.by_key()))):
        raise ValueError("backward=True needs an argument or a parameter with requires_grad")

    def spare(array: Any, _name: str) -> Any:
        if not isinstance(array, torch.Tensor):
            return copy.copy(array)
        return array.detach().clone().requires_grad_(array.requires_grad)

    returned, leaves = _forward(
        reference, Copies(values.positional, values.keywords, {}, {}).map(spare)
    )
    leaves.update(weights)
    upstream = _upstream_for(_outputs.by_name(returned, "the reference"), leaves.values())
    if not upstream:
        raise ValueError("backward=True needs a reference that returns a tensor with a gradient")
    found = _gradients(returned, {name: each.clone() for name, each in upstream.items()}, leaves)
    weights = {name: each for name, each in weights.items() if found[name] is not None}

    def function_of(variant: Callable[..., Any]) -> Function:
        own = counterparts(variant, reference)
        its_weights = {name: own.get(name, each) for name, each in weights.items()}
        return Function(variant, partial(_both_passes, variant, its_weights))

    return (
        upstream,
        Function(reference, partial(_both_passes_of_reference, reference, weights)),
        {name: function_of(variant) for name, variant in variants.items()},
    )
