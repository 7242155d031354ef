"""`compare`: checks its arguments, and hands them to the library."""

import atexit
import os
import shlex
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal, get_args

from warpgauge import _inputs, _native
from warpgauge._arguments import Args
from warpgauge._frameworks import keeping_buffers, remark_on_weights, shared_stream
from warpgauge._inputs import Key, Values
from warpgauge._judge import Judge
from warpgauge._switches import Switches
from warpgauge._tolerance import OneTolerance, allowances, checked_amount

Amount = float | Callable[..., float]
GpuPath = Literal["device", "pinned", "pageable"]

# Comparisons take turns, since one would disturb the other's times and its captures.
_turn = threading.RLock()


def _reset_turn() -> None:
    global _turn
    _turn = threading.RLock()


os.register_at_fork(after_in_child=_reset_turn)
# A daemon thread that came back from the engine while the interpreter ends would crash it.
atexit.register(lambda: _turn.acquire())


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
    launch: Literal["single", "stream", "graph"] = "single",
    cache: Literal["cold", "warm"] | None = None,
    bytes: Amount | None = None,
    flops: Amount | None = None,
    arithmetic: Literal["f32", "f64", "tf32", "f16", "bf16"] | None = None,
    stream: int | None = None,
    _stress: str = "none",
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
        cache: By default, cold for single calls. Batches always have a warm one.
        bytes: The fewest that a call must read and write, or a function of the arguments that says
            so. With this or `flops`, rows get their share of the hardware's limit.
        flops: The operations of a call, in the same way.
        arithmetic: Whose ceiling applies to `flops`. By default, the first float array's type.
        stream: The handle of the CUDA stream that the variants use, if PyTorch or CuPy does not
            have it as its current one.
    """
    _require_names("variants", variants)
    for title, function in [*variants.items(), ("reference", reference)]:
        if not callable(function):
            raise TypeError(f"{title} must be a function, not {type(function).__name__}")
    _require_names("name", {name: None})
    _require_choice("launch", launch, _native.Launch.__members__)
    _require_choice("cache", cache, [None, "cold", "warm"])
    _require_choice("arithmetic", arithmetic, [None, "f32", "f64", "tf32", "f16", "bf16"])
    if not isinstance(stream, int | None):
        raise TypeError(f"stream must be a stream's handle, which is an int, not {stream!r}")
    named_inputs = _named_inputs(inputs)

    device = _inputs.only_gpu(named_inputs.values())
    keys = [mutates] if isinstance(mutates, int | str) else list(mutates)
    mutated = {title: _inputs.mutated_among(values, keys) for title, values in named_inputs.items()}
    if backward and sys.modules.get("torch") is None:
        raise ValueError("backward=True needs PyTorch's tensors")
    path_names = _path_names(paths, device)
    if check is not None and not callable(check):
        raise TypeError(f"check must be a function, not {type(check).__name__}")
    if check is not None and tolerance is not None:
        raise ValueError("give either a tolerance or a check, since a check takes its place")

    captures = "graph" in (launch, _stress)
    on_stream = nullcontext(0) if device is None else shared_stream(device, stream, captures)
    given = [each for values in named_inputs.values() for each in values.by_key().values()]
    with (
        _turn,
        on_stream as handle,
        (switches := Switches()).as_the_caller_set_them(),
        keeping_buffers([reference, *variants.values(), *given]),
    ):
        comparison = _native.Comparison(device or 0, handle, switches)
        comparison.name = name
        comparison.paths = path_names
        comparison.launch = _native.Launch[launch]
        comparison.stress = _native.Stress[_stress]
        comparison.arithmetic = arithmetic or ""
        comparison.command_line = _script_name()
        comparison.measures_ceilings = bytes is not None or bool(flops)
        if cache is not None:
            comparison.cold_cache = cache == "cold"
        comparison.set_allowances(allowances(tolerance))
        remarks = {title: remark_on_weights(each, reference) for title, each in variants.items()}
        contest_on = _inputs.forward_and_backward if backward else _inputs.forward_only
        for title, values in named_inputs.items():
            moved = None if bytes is None else _amount("bytes", bytes, values)
            work = _amount("flops", flops or 0, values)
            with switches.as_the_caller_set_them():
                contest = contest_on(reference, variants, values, mutated[title])
            judge = Judge(contest.reference, contest.variants, check, switches)
            comparison.add_input(title, contest.arguments, remarks, judge, moved, work)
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


def _require_names(what: str, named: object) -> None:
    if not isinstance(named, Mapping):
        raise TypeError(f"{what} must be a dict with names as its keys, not {type(named).__name__}")
    if not named:
        raise ValueError(f"{what} is empty")
    for name in named:
        if not isinstance(name, str) or not name or not name.isprintable():
            raise ValueError(f"{what}: a name must be a line of text, not {name!r}")


def _named_inputs(inputs: Values | Mapping[str, Values]) -> dict[str, Args]:
    if not isinstance(inputs, Mapping):
        return {"": _inputs.checked_args("inputs", inputs)}
    _require_names("inputs", inputs)
    return {
        title: _inputs.checked_args(f"inputs[{title!r}]", each) for title, each in inputs.items()
    }


def _amount(what: str, amount: Amount, values: Args) -> float:
    found = amount(*values.positional, **values.keywords) if callable(amount) else amount
    return checked_amount(what, found)


def _script_name() -> str:
    """All that is saved of the command, since its arguments and folders may be secret."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return shlex.quote(Path(script).name.encode(errors="replace").decode()) if script else ""
