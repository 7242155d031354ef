"""Calls the user's reference and their own check, as the engine asks."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from warpgauge import _outputs
from warpgauge._native import Precision
from warpgauge._precision import call_in
from warpgauge._switches import Switches

# An output's bytes, and its extents.
Block = tuple[Any, list[int]]


def _takes_the_arguments(check: Callable[..., Any]) -> bool:
    """Further parameters with defaults, such as `rtol`, are not meant for them."""
    try:
        inspect.signature(check).bind(None, None)
    except TypeError:
        return True
    except ValueError:  # A built-in function may have no signature.
        return False
    kinds = (each.kind for each in inspect.signature(check).parameters.values())
    return inspect.Parameter.VAR_POSITIONAL in kinds


class Judge:
    """Neither sees a switch that a variant has set."""

    def __init__(
        self, reference: Callable[..., Any], check: Callable[..., Any] | None, switches: Switches
    ) -> None:
        self._reference = reference
        self._check = check
        self._switches = switches
        self._rebuild: Callable[[Sequence[Block]], Any] = list

    @property
    def has_check(self) -> bool:
        return self._check is not None

    def answer(self, precision: Precision, arguments: tuple[Any, ...]) -> dict[str, Any]:
        with self._switches.as_the_caller_set_them():
            returned = call_in(precision, self._reference, arguments)
        outputs = _outputs.of_reference(returned)
        if self.has_check and precision is Precision.as_given:
            self._rebuild = _outputs.rebuilder_like(returned)
        return outputs

    def objection(
        self, got: Sequence[Block], want: Sequence[Block], arguments: tuple[Any, ...]
    ) -> str | None:
        assert self._check is not None
        given = self._rebuild(got), self._rebuild(want)
        more = arguments if _takes_the_arguments(self._check) else ()
        with self._switches.as_the_caller_set_them():
            try:
                verdict = self._check(*given, *more)
                return None if verdict is None or verdict else f"it returned {verdict}"
            except Exception as error:
                return _outputs.describe(error)
