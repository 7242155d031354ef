"""Keeps apart the precision switches, such as TF32 and autocast, that each function sets."""

from collections.abc import Iterator
from contextlib import contextmanager

from warpgauge import _frameworks


class Switches:
    """Each variant starts with the caller's settings, and then keeps its own changes to them."""

    def __init__(self) -> None:
        self._callers = _frameworks.switches()
        self._kept: dict[str, _frameworks.Settings] = {}
        self._variant: str | None = None

    def hand_to(self, variant: str) -> None:
        if self._variant is not None:
            self._kept[self._variant] = _frameworks.switches()
        _frameworks.set_switches(self._kept.get(variant, self._callers))
        self._variant = variant

    @contextmanager
    def as_the_caller_set_them(self) -> Iterator[None]:
        """Whatever changes inside is undone."""
        before = _frameworks.switches()
        _frameworks.set_switches(self._callers)
        try:
            yield
        finally:
            _frameworks.set_switches(before)
