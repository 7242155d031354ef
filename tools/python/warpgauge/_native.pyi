import enum
import os
from collections.abc import Callable
from typing import Any, Literal, TypedDict, type_check_only

@type_check_only
class Case(TypedDict):
    variant: str
    input: str
    shape: str
    type: str
    path: Literal["device", "cpu"]
    launch: Literal["single", "stream", "graph"]
    cache: Literal["cold", "warm"]

@type_check_only
class Row(Case):
    median_seconds: float
    spread: float
    samples: int
    bytes_per_second: float | None
    flops_per_second: float | None
    limit_share: float | None
    tolerance: float | None
    error_share: float
    reproducible: bool
    flags: list[str]

@type_check_only
class Failure(Case):
    status: Literal["wrong", "crashed"]
    message: str

@type_check_only
class Skip(Case):
    message: str

class Results:
    @property
    def rows(self) -> list[Row]: ...
    @property
    def failures(self) -> list[Failure]: ...
    @property
    def skipped(self) -> list[Skip]: ...
    @property
    def notes(self) -> list[str]: ...
    def save(self, folder: str | os.PathLike[str]) -> None: ...
    def _repr_html_(self) -> str: ...

class Launch(enum.Enum):
    single = 0
    stream = 1
    graph = 2

class Precision(enum.Enum):
    as_given = 0
    in_float = 1
    in_double = 2

class Comparison:
    name: str
    launch: Launch
    cold_cache: bool | None
    arithmetic: str
    device: int
    command_line: str
    def set_tolerance(self, absolute: float, relative: float, ulps: float, /) -> None: ...
    def add_task(
        self,
        name: str,
        arguments: tuple[Any, ...],
        variants: dict[str, Callable[..., Any]],
        reference: Callable[..., Any],
        bytes: float | None,
        flops: float,
        /,
    ) -> None: ...
    def run(self, stream: int, /) -> Results: ...

def new_stream(device: int, /) -> int: ...
