"""`compare`: checks its arguments, and hands them to the library."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

from warpgauge import _inputs, _native
from warpgauge._arguments import Args
from warpgauge._inputs import Key, Values
from warpgauge._setup import Setup, listed, named_inputs
from warpgauge._tolerance import OneTolerance, checked_amount

Amount = float | Callable[..., float]
GpuPath = Literal["device", "pinned", "pageable"]


def compare(
    variants: Mapping[str, Callable[..., Any]],
    inputs: Values | Mapping[str, Values],
    reference: Callable[..., Any],
    *,
    mutates: Key | Iterable[Key] = (),
    backward: bool = False,
    name: str = "compare",
    tolerance: OneTolerance | Sequence[OneTolerance] = None,
    check: Callable[..., Any] | None = None,
    paths: GpuPath | Literal["cpu"] | Sequence[GpuPath] = "device",
    launch: Literal["auto", "single", "stream", "graph"] = "auto",
    cache: Literal["cold", "warm"] | None = None,
    bytes: Amount | None = None,
    flops: Amount | None = None,
    arithmetic: Literal["f32", "f64", "tf32", "f16", "bf16"] | None = None,
    stream: int | None = None,
) -> _native.Results:
    """Checks each variant against the reference on each input, and times those that are right.

    A variant that is wrong or raises an exception is in the results' `failures`, and has no time.
    Variants and the reference get copies of the input arrays, which themselves are only read.

    Args:
        variants: Functions or modules by their names. Each returns what the reference does.
            Speed-ups are over the first.
        inputs: One tuple of arguments or `Args` with keywords, or several by their names.
        reference: Takes the same arguments, and returns the right answer on the GPU or the host: an
            array, or tuples, lists and dicts of them. An argument that it changes is an output too.
        mutates: The positions or keywords of other arguments that variants may overwrite.
        backward: Whether a call includes PyTorch's backward pass, whose gradients are checked too.
        name: The workload's name in the results.
        tolerance: By default, each element gets its own, for the precision of its type. "f32",
            "tf32", "f16", "bf16" or "fp8" allows that lower precision. A number is both an
            absolute and a relative tolerance. A tuple has one of these for each output.
        check: In place of a tolerance, `check(got, want)` or `check(got, want, *arguments)`. It
            fails a variant by returning False or by raising an exception.
        paths: For arrays on the GPU. "pinned" and "pageable" add the trip from that kind of host
            memory and back to the time.
        launch: Whether a sample is one call, many calls back to back, or many from a CUDA graph.
            By default, each variant gets the truest that it can take.
        cache: Whether a call finds its arrays in the cache. By default it does not.
        bytes: The fewest that a call must read and write, or a function of the arguments that says
            so. With this or `flops`, rows get their share of the hardware's limit.
        flops: The operations of a call, in the same way.
        arithmetic: Whose ceiling applies to `flops`. By default, the first float array's type.
        stream: The handle of the CUDA stream that the variants use, if PyTorch or CuPy does not
            have it as its current one.
    """
    setup = Setup(variants, reference, listed(mutates), backward, name, tolerance, check, stream)
    _require_choice("launch", launch, _native.Launch.__members__)
    _require_choice("cache", cache, [None, "cold", "warm"])
    _require_choice("arithmetic", arithmetic, [None, "f32", "f64", "tf32", "f16", "bf16"])
    given = named_inputs(inputs)
    path_names = _path_names(paths, _inputs.only_gpu(given.values()))

    with setup.comparison_on(given.values()) as comparison:
        comparison.paths = path_names
        comparison.launch = _native.Launch[launch]
        comparison.arithmetic = arithmetic or ""
        comparison.measures_ceilings = bytes is not None or bool(flops)
        comparison.cold_cache = cache != "warm"
        for title, values in given.items():
            moved = None if bytes is None else _amount("bytes", bytes, values)
            work = _amount("flops", flops or 0, values)
            comparison.add_input(title, *setup.contest_on(values, setup.passes), moved, work)
        return comparison.run()


def _path_names(paths: str | Sequence[str], device: int | None) -> list[str]:
    names = list(dict.fromkeys([paths] if isinstance(paths, str) else paths))
    if not names:
        raise ValueError("paths is empty")
    if names == ["cpu"] and device is None:
        return names
    for name in names:
        _require_choice("paths", name, get_args(GpuPath))
        if name != "device" and device is None:
            raise ValueError(f"the path {name!r} takes arrays to the GPU, so put the inputs there")
    return names


def _require_choice(what: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise ValueError(f"{what} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _amount(what: str, amount: Amount, values: Args) -> float:
    found = amount(*values.positional, **values.keywords) if callable(amount) else amount
    return checked_amount(what, found)
