"""What `compare` and `verify` share: their arguments' checks, and the state that they run in."""

import atexit
import os
import shlex
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpgauge import _inputs, _native
from warpgauge._arguments import Args, Arguments
from warpgauge._frameworks import keeping_buffers, remark_on_weights, shared_stream
from warpgauge._inputs import Key, Values
from warpgauge._native import Pass
from warpgauge._reference import Judge
from warpgauge._switches import Switches
from warpgauge._tolerance import OneTolerance, allowances

# Comparisons take turns, since one would disturb the other's times and its captures.
_turn = threading.RLock()


def _reset_turn() -> None:
    global _turn
    _turn = threading.RLock()


os.register_at_fork(after_in_child=_reset_turn)
# A daemon thread that came back from the engine while the interpreter ends would crash it.
atexit.register(lambda: _turn.acquire())


@dataclass
class Setup:
    variants: Mapping[str, Callable[..., Any]]
    reference: Callable[..., Any]
    mutates: list[Key]
    backward: bool
    name: str
    tolerance: OneTolerance | Sequence[OneTolerance]
    check: Callable[..., Any] | None
    stream: int | None

    def __post_init__(self) -> None:
        require_names("variants", self.variants)
        for title, function in [*self.variants.items(), ("reference", self.reference)]:
            if not callable(function):
                raise TypeError(f"{title} must be a function, not {type(function).__name__}")
        require_names("name", {self.name: None})
        if not isinstance(self.stream, int | None):
            raise TypeError(
                f"stream must be a stream's handle, which is an int, not {self.stream!r}"
            )
        if self.backward and sys.modules.get("torch") is None:
            raise ValueError("backward=True needs PyTorch's tensors")
        if self.check is not None and not callable(self.check):
            raise TypeError(f"check must be a function, not {type(self.check).__name__}")
        if self.check is not None and self.tolerance is not None:
            raise ValueError("give either a tolerance or a check, since a check takes its place")

    @property
    def passes(self) -> Pass:
        return Pass.backward if self.backward else Pass.forward

    @contextmanager
    def comparison_on(self, inputs: Collection[Args]) -> Iterator[_native.Comparison]:
        device = _inputs.only_gpu(inputs)
        for values in inputs:
            _inputs.mutated_among(values, self.mutates)
        on_stream = nullcontext(0) if device is None else shared_stream(device, self.stream)
        given = [each for values in inputs for each in values.by_key().values()]
        with _turn, on_stream as handle:
            self.switches = Switches()
            with (
                self.switches.as_the_caller_set_them(),
                keeping_buffers([self.reference, *self.variants.values(), *given]),
            ):
                comparison = _native.Comparison(
                    device or 0, handle, self.stream is not None, self.switches
                )
                comparison.name = self.name
                comparison.command_line = _script_name()
                comparison.set_allowances(allowances(self.tolerance))
                comparison.remarks = [
                    (title, remark_on_weights(each, self.reference))
                    for title, each in self.variants.items()
                ]
                yield comparison

    def contest_on(self, values: Args, passes: Pass) -> tuple[Arguments, Judge]:
        """It is for use within `comparison_on`."""
        mutated = _inputs.mutated_among(values, self.mutates)
        with self.switches.as_the_caller_set_them():
            if passes is Pass.forward:
                contest = _inputs.forward_only(self.reference, self.variants, values, mutated)
            else:
                contest = _inputs.forward_and_backward(
                    self.reference,
                    self.variants,
                    values,
                    mutated,
                    passes is Pass.backward_with_gaps,
                )
        return contest.arguments, Judge(
            contest.reference, contest.variants, self.check, self.switches
        )


def listed(one_or_more: Key | Iterable[Key]) -> list[Any]:
    return [one_or_more] if isinstance(one_or_more, int | str) else list(one_or_more)


def require_names(what: str, named: object) -> None:
    if not isinstance(named, Mapping):
        raise TypeError(f"{what} must be a dict with names as its keys, not {type(named).__name__}")
    if not named:
        raise ValueError(f"{what} is empty")
    for name in named:
        if not isinstance(name, str) or not name or not name.isprintable():
            raise ValueError(f"{what}: a name must be a line of text, not {name!r}")


def named_inputs(inputs: Values | Mapping[str, Values]) -> dict[str, Args]:
    if not isinstance(inputs, Mapping):
        return {"": _inputs.checked_args("inputs", inputs)}
    require_names("inputs", inputs)
    return {
        title: _inputs.checked_args(f"inputs[{title!r}]", each) for title, each in inputs.items()
    }


def _script_name() -> str:
    """All that is saved of the command, since its arguments and folders may be secret."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return shlex.quote(Path(script).name.encode(errors="replace").decode()) if script else ""
