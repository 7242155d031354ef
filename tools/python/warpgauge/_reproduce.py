"""Writes the lines of Python that show one of `verify`'s failures again."""

import math

from warpgauge._native import Pass
from warpgauge._setup import Setup

# No arguments can bring these about.
_OF_STATE = ("", "stream", "graph", "races", "huge")


def _call(function: str, *positional: str, **keywords: str) -> str:
    """Leaves out the keywords that are empty."""
    named = [f"{name}={value}" for name, value in keywords.items() if value]
    return f"{function}({', '.join([*positional, *named])})"


def _literal(value: object) -> str:
    return repr(value) if value else ""


def _number(value: float) -> str:
    return repr(value) if math.isfinite(value) else f"float('{value}')"


class Reproducer:
    """The lines use `variants`, `inputs`, `reference` and `check`, as `verify` was given them."""

    def __init__(
        self, setup: Setup, domain: tuple[float, float] | None, makes_inputs: bool
    ) -> None:
        self._makes_inputs = makes_inputs
        self._domain = "" if domain is None else f"({_number(domain[0])}, {_number(domain[1])})"
        tolerance = repr(setup.tolerance).replace("Tolerance(", "warpgauge.Tolerance(")
        self._options = {
            "mutates": _literal(setup.mutates),
            "tolerance": "" if setup.tolerance is None else tolerance,
            "check": "" if setup.check is None else "check",
        }

    def __call__(
        self,
        title: str,
        variant: str,
        stress: str,
        sizes: dict[str, int],
        change: str,
        arrays: list[int],
        passes: Pass,
    ) -> str:
        arguments = f"inputs[{title!r}]" if title else "inputs"
        if self._makes_inputs:
            arguments, sizes = (
                _call("inputs", **{name: str(each) for name, each in sizes.items()}),
                {},
            )
        if sizes or change:
            extents = {int(name) if name.isdigit() else name: each for name, each in sizes.items()}
            arguments = _call(
                "warpgauge.vary",
                arguments,
                sizes=_literal(extents),
                change=_literal(change),
                arrays=_literal(arrays),
                domain=self._domain if change else "",
            )
        function, options = "warpgauge.compare", dict(self._options)
        options["backward"] = _literal(passes is not Pass.forward)
        if passes is Pass.backward_with_gaps:
            function, options["stress"] = "warpgauge.verify", repr("layouts")
        elif stress in _OF_STATE:
            function, options["stress"] = "warpgauge.verify", repr([stress] if stress else [])
        one = f"{{{variant!r}: variants[{variant!r}]}}"
        check = _call(function, one, "arguments", "reference", **options)
        return f"arguments = {arguments}\n{check}.assert_passed()"
