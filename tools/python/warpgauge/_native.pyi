import enum
import os
from collections.abc import Sequence
from typing import Any, Literal, TypedDict, type_check_only

from typing_extensions import NotRequired

from warpgauge._arguments import Args, Arguments
from warpgauge._example import Example
from warpgauge._reference import Judge
from warpgauge._reproduce import Reproducer
from warpgauge._switches import Switches
from warpgauge._tolerance import Allowance
from warpgauge._verify import Source

@type_check_only
class Case(TypedDict):
    workload: str
    variant: str
    input: str
    shape: str
    type: str
    path: Literal["device", "pinned", "pageable", "cpu"]
    launch: Literal["single", "stream", "graph"]
    cache: Literal["cold", "warm"]
    stress: NotRequired[str]

@type_check_only
class Kernel(TypedDict):
    name: str
    launches: int
    seconds: float
    bytes: int
    grid: list[int]
    block: list[int]
    registers: int
    shared_bytes: int
    local_bytes: int
    occupancy: float
    waves: float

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
    bits: float | None
    precision: Literal["f64", "f32", "tf32", "f16", "bf16", "fp8"] | None
    reproducible: bool
    flags: list[str]
    host_seconds: float | None
    peak_bytes: int | None
    kernels: list[Kernel]
    diagnosis: str | None

@type_check_only
class Failure(Case):
    status: Literal["wrong", "crashed", "unchecked"]
    cause: str
    message: str
    reproduce: str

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
    @staticmethod
    def load(path: str | os.PathLike[str]) -> Results: ...
    def assert_passed(self) -> None: ...
    def gate(
        self,
        baseline: Results,
        *,
        threshold: float = 5,
        workloads: Sequence[str] = (),
        variants: Sequence[str] = (),
        paths: Sequence[str] = (),
    ) -> Gate: ...
    def __bool__(self) -> bool: ...
    def __add__(self, other: Results, /) -> Results: ...
    def _repr_html_(self) -> str | None: ...

class Gate:
    @property
    def markdown(self) -> str: ...
    def assert_passed(self) -> None: ...
    def __bool__(self) -> bool: ...

class Launch(enum.Enum):
    single = 0
    stream = 1
    graph = 2
    auto = 3

class Precision(enum.Enum):
    as_given = 0
    in_float = 1
    in_double = 2

class Pass(enum.Enum):
    forward = 0
    backward = 1
    backward_with_gaps = 2

class Allocator:
    @property
    def device(self) -> int: ...
    def allocate(self, bytes: int, element_bytes: int, on_gpu: bool, /) -> Any | None: ...
    def serve_numpy(self) -> object: ...

class Comparison:
    name: str
    paths: list[str]
    remarks: list[tuple[str, str]]
    launch: Launch
    cold_cache: bool
    measures_ceilings: bool
    arithmetic: str
    command_line: str
    def __init__(
        self, device: int, stream: int, is_stream_named: bool, switches: Switches, /
    ) -> None: ...
    def set_allowances(self, allowances: list[Allowance], /) -> None: ...
    def add_input(
        self,
        name: str,
        arguments: Arguments,
        judge: Judge,
        bytes: float | None,
        flops: float,
        /,
    ) -> None: ...
    def run(self) -> Results: ...

class Verification:
    budget: float
    fixed: list[int]
    stress: list[str] | None
    skip: list[str]
    def __init__(self, comparison: Comparison, /) -> None: ...
    def set_domain(self, ends: tuple[float, float], /) -> None: ...
    def add_source(self, name: str, source: Source, /) -> None: ...
    def run(self, code_for: Reproducer, /) -> Results: ...

default_budget: float

def vary(
    example: Example,
    sizes: dict[str, int],
    change: str,
    arrays: list[int],
    domain: tuple[float, float],
    device: int,
    /,
) -> Args: ...
def write_reports(runs: list[Results], folder: os.PathLike[str], baseline: str, /) -> None: ...
def merge(named: list[tuple[str, Results]], /) -> tuple[Results, bool]: ...
def add_failure(
    results: Results, variant: str, status: str, cause: str, message: str, reproduce: str, /
) -> None: ...
def describe_run(
    results: Results,
    command: str,
    plan: str,
    notes: list[str],
    shard: tuple[int, int] | None,
    is_partial: bool,
    /,
) -> None: ...
def write_file(path: os.PathLike[str], text: str, /) -> None: ...
def new_stream(device: int, follows_default: bool, /) -> int: ...
def wait_for_gpu(device: int, /) -> None: ...
def restore_numpy(handler: object, /) -> None: ...
def allocate_for_graph(bytes: int, device: int, /) -> Any: ...
