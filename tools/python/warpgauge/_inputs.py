"""The forms that `inputs` and `mutates` take, and one input as the engine is given it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, NoReturn

from warpgauge._arguments import Args, Arguments, Copies, arrays_in
from warpgauge._binding import Function

Values = tuple[Any, ...] | Args
Key = int | str


def checked_args(what: str, given: object) -> Args:
    if not isinstance(given, tuple | Args):
        raise TypeError(
            f"{what} must be a tuple of arguments, such as (x,), or Args(x, key=value), "
            f"not {type(given).__name__}"
        )
    values = given if isinstance(given, Args) else Args(*given)
    if not Arguments(Copies.of(values)).exported():
        raise ValueError(f"{what} has no array that DLPack can carry among its arguments")
    return values


def only_gpu(inputs: Iterable[Args]) -> int | None:
    gpus = {gpu for values in inputs for gpu in Arguments(Copies.of(values)).gpus()}
    if len(gpus) > 1:
        raise ValueError(f"the inputs must be on one GPU, but are on {sorted(gpus)}")
    return min(gpus, default=None)


def mutated_among(values: Args, keys: Collection[Key]) -> list[Any]:
    by_key = values.by_key()
    for key in keys:
        if key not in by_key or not arrays_in(by_key[key]):
            choices = [each for each, value in by_key.items() if arrays_in(value)]
            raise ValueError(f"mutates has {key!r}, but the arguments with arrays are {choices}")
    return [by_key[key] for key in keys]


class Contest(NamedTuple):
    """One input, and all that runs on it."""

    arguments: Arguments
    reference: Function
    variants: dict[str, Function]


def forward_only(
    reference: Callable[..., Any],
    variants: Mapping[str, Callable[..., Any]],
    values: Args,
    mutated: list[Any],
) -> Contest:
    functions = {name: Function(variant) for name, variant in variants.items()}
    return Contest(Arguments(Copies.of(values), mutated), Function(reference), functions)


def forward_and_backward(
    reference: Callable[..., Any],
    variants: Mapping[str, Callable[..., Any]],
    values: Args,
    mutated: list[Any],
    has_gaps: bool,
) -> Contest:
    """A backward pass may overwrite its upstream gradient, as fused kernels often do.

    With `has_gaps`, that gradient takes every second element of its memory.
    """
    from warpgauge._torch_backward import with_backward, with_gaps

    try:
        upstream, of_reference, of_variants = with_backward(reference, variants, values)
    except Exception as error:
        return _refused(error, variants, values)
    if has_gaps:
        upstream = {name: with_gaps(gradient) for name, gradient in upstream.items()}
    return Contest(
        Arguments(Copies.of(values, upstream), [mutated, upstream]), of_reference, of_variants
    )


def _refused(error: Exception, variants: Mapping[str, Callable[..., Any]], values: Args) -> Contest:
    """The engine meets the exception as the reference's, so it costs only this input's rows."""

    def raise_again(*_positional: Any, **_keywords: Any) -> NoReturn:
        raise error

    return forward_only(raise_again, variants, values, [])
