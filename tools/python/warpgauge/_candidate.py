"""What one of `judge`'s workers does: loads a problem and a candidate, and verifies or times it."""

import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch

from warpgauge._arguments import arrays_in, map_arrays
from warpgauge._compare import compare
from warpgauge._native import Results
from warpgauge._verify import vary, verify

REFERENCE = "reference"
_SEED = 42


class Verdict(NamedTuple):
    """Why a candidate has no time."""

    status: str
    cause: str
    message: str


@dataclass(frozen=True)
class Task:
    problem: Path
    candidate: Path | None
    """Without one, the problem's own model stands in."""
    options: dict[str, Any]
    """For `verify`. Its tolerance goes to `compare` too."""
    largest: int
    """The most elements that an input or an output may have."""

    @property
    def name(self) -> str:
        return REFERENCE if self.candidate is None else name_of(self.candidate)


def name_of(file: Path) -> str:
    return file.name.removesuffix(".py")


def _imported(file: Path, name: str, *needed: str) -> Any:
    """As a module with a file, since Triton reads a kernel's source."""
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.resolve().parent))
    loader.exec_module(module)
    for each in needed:
        if not hasattr(module, each):
            raise AttributeError(f"{file.name} does not define {each}")
    return module


class Contest:
    """A candidate beside the problem's model. Both get their weights from the same seed."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        sys.dont_write_bytecode = True
        self._problem = _imported(task.problem, "problem", "Model", "get_inputs", "get_init_inputs")
        self._inputs = self._made_by(self._problem.get_inputs)
        self._reference = self._built(self._problem.Model)
        elements, draws_numbers = self._trial(self._inputs)
        self._note = self._cut_to(task.largest, elements)
        torch.cuda.empty_cache()
        # KernelBench leaves its models in training mode, in which a dropout has no one answer.
        self._trains = not draws_numbers
        self._reference.train(self._trains)
        self._variants = {task.name: self._reference}
        if task.candidate is not None:
            model = self._built(_imported(task.candidate, "candidate", "ModelNew").ModelNew)
            self._variants[task.name] = model.train(self._trains)

    def _made_by(self, function: Callable[[], Any]) -> tuple[Any, ...]:
        torch.manual_seed(_SEED)
        with torch.device(self._device):  # The CPU would take seconds to draw a large input.
            made = list(function())
        return tuple(map_arrays(made, lambda array, _name: array.to(self._device)))

    def _built(self, model: Callable[..., Any]) -> Any:
        arguments = self._made_by(self._problem.get_init_inputs)
        torch.manual_seed(_SEED)
        return model(*arguments).to(self._device)

    def _trial(self, inputs: tuple[Any, ...]) -> tuple[int, bool]:
        """The length of the model's largest input or output, and whether it draws numbers."""
        state = torch.cuda.get_rng_state if self._device == "cuda" else torch.get_rng_state
        model = self._built(self._problem.Model)
        before = state()
        with torch.no_grad():
            output = model(*map_arrays(inputs, lambda array, _name: array.clone()))
        most = max(array.numel() for array in arrays_in([inputs, output]))
        return most, not torch.equal(before, state())

    def _cut_to(self, largest: int, elements: int) -> str:
        """Shortens the batch, since checks that do not fit the GPU take minutes. Says if it did."""
        batch = next(iter(arrays_in(self._inputs)[0].shape), 1)
        shorter = max(batch >> ((elements - 1) // largest).bit_length(), min(batch, 2))
        for size in (f"{batch}@0", str(batch)) if shorter < batch else ():
            with suppress(ValueError, RuntimeError):  # The model does not take that.
                inputs = vary(self._inputs, {size: shorter})
                assert isinstance(inputs, tuple)
                self._trial(inputs)
                self._inputs = inputs
                return f"The problem's size {batch} was cut to {shorter}. --largest allows more."
        return ""

    def notes(self) -> list[str]:
        notes = [self._note] if self._note else []
        weights = dict(self._reference.named_parameters())
        plain = [name for name, each in weights.items() if (each == 1).all() or not each.any()]
        if plain:
            notes.append(f"All ones or zeros, so a candidate may ignore them: {', '.join(plain)}.")
        return notes

    def workers_that_fit(self) -> int:
        """How many such contests can be verified on the GPU at once."""
        if self._device == "cpu":
            return sys.maxsize
        # The checks hold each array several times, and in float64.
        torch.cuda.reset_peak_memory_stats()
        elements, _ = self._trial(self._inputs)
        needed = 2**31 + 4 * torch.cuda.max_memory_allocated() + 160 * elements
        return max(1, int(torch.cuda.mem_get_info()[1] // needed))

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def verified(self) -> Results:
        name = name_of(self._task.problem)
        return verify(
            self._variants, self._inputs, self._reference, name=name, **self._task.options
        )

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def timed(self) -> Results:
        name, tolerance = name_of(self._task.problem), self._task.options["tolerance"]
        return compare(
            self._variants, self._inputs, self._reference, name=name, tolerance=tolerance
        )


def verdict_on(error: BaseException, task: Task) -> Verdict:
    """For what a file raised outside a call, as when it does not compile."""
    text = "".join(traceback.format_exception_only(error)).strip()
    for file in filter(None, (task.problem, task.candidate)):
        text = text.replace(str(file), file.name)  # Results are shared, and folders may be secret.
    return Verdict("crashed", "exception", text.encode(errors="backslashreplace").decode())
