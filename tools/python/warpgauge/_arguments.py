"""Finds the arrays among a call's arguments, and puts the engine's copies in their places."""

import copy
import sys
from collections.abc import Callable, Collection, MutableMapping, Sequence
from typing import Any, NamedTuple, NoReturn

from warpgauge._frameworks import owner_of, starts_late

_GPU_MEMORY = (2, 13)  # DLPack's device types for CUDA's plain and managed memory


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") and not isinstance(value, type)


def refuse_unreadable(name: str, array: Any) -> NoReturn:
    """Names an array that DLPack does not carry, with the framework's own reason if it has one."""
    try:
        array.__dlpack__()
    except Exception as reason:
        raise BufferError(f"{name} cannot be read through DLPack: {reason}") from reason
    raise BufferError(f"{name} cannot be read through DLPack")


def refuse_jax(name: str, array: object) -> None:
    if isinstance(array, getattr(sys.modules.get("jax"), "Array", ())):
        raise TypeError(
            f"{name} is a JAX array. JAX works in the background and on streams of its own, so it "
            "cannot be timed here"
        )


def map_leaves(value: Any, change: Callable[[Any, str], Any], name: str = "") -> Any:
    """The value with `change(leaf, name)` for whatever its lists, tuples and dicts hold."""
    if is_array(value) or not isinstance(value, list | tuple | MutableMapping):
        return change(value, name)
    items = dict(value.items() if isinstance(value, MutableMapping) else enumerate(value))
    changed = {key: map_leaves(item, change, f"{name}[{key!r}]") for key, item in items.items()}
    if all(changed[key] is item for key, item in items.items()):
        return value
    if isinstance(value, tuple):
        return getattr(value, "_make", type(value))(changed.values())
    container = copy.copy(value)
    for key, item in changed.items():
        container[key] = item
    return container


def map_arrays(value: Any, change: Callable[[Any, str], Any], name: str = "") -> Any:
    """The value with `change(array, name)` for each array among its leaves."""
    return map_leaves(value, lambda leaf, at: change(leaf, at) if is_array(leaf) else leaf, name)


class Place(NamedTuple):
    """Where the engine keeps its copy of an array."""

    buffer: int
    """Arrays that overlap have the same one."""
    block: Any
    """All of that buffer, as bytes."""
    offset: int
    view: Any
    """The copy itself, as DLPack describes it."""
    is_written: bool


class Args:
    """The arguments of one call, with keywords: `Args(q, k, v, causal=True)`."""

    def __init__(self, /, *positional: Any, **keywords: Any) -> None:
        self.positional = positional
        self.keywords = keywords

    def by_key(self) -> dict[int | str, Any]:
        """Each argument, by its position or its keyword."""
        return dict(enumerate(self.positional)) | self.keywords


def name_of(key: int | str) -> str:
    return f"argument {key + 1}" if isinstance(key, int) else f"argument {key!r}"


class Copies(NamedTuple):
    """The arrays of one call. Several of these fields may hold the same one."""

    positional: tuple[Any, ...]
    keywords: dict[str, Any]
    upstream: dict[str, Any]
    """For a backward pass, the gradient of each output by that output's name."""
    written: dict[str, Any]
    """The arguments that are outputs, by their names."""

    @classmethod
    def of(cls, values: Args, upstream: dict[str, Any] | None = None) -> "Copies":
        """The caller's own arrays, of which none is known to be written yet."""
        return cls(values.positional, values.keywords, upstream or {}, {})

    def map(self, change: Callable[[Any, str], Any]) -> "Copies":
        """The same with `change(array, name)` for each array, which is called once for each."""
        changed: dict[int, Any] = {}

        def once(array: Any, name: str) -> Any:
            if id(array) not in changed:
                changed[id(array)] = change(array, name)
            return changed[id(array)]

        return Copies(
            tuple(map_arrays(each, once, name_of(i)) for i, each in enumerate(self.positional)),
            {key: map_arrays(each, once, name_of(key)) for key, each in self.keywords.items()},
            {key: once(each, f"the gradient of {key}") for key, each in self.upstream.items()},
            {key: once(each, key) for key, each in self.written.items()},
        )

    def passed_to(self, function: Callable[..., Any]) -> Any:
        return function(*self.positional, **self.keywords)


def arrays_in(value: Any) -> list[Any]:
    found: list[Any] = []

    def note(array: Any, _name: str) -> Any:
        found.append(array)
        return array

    map_arrays(value, note)
    return found


class Arguments:
    """A caller's arguments, which are only ever read."""

    def __init__(self, originals: Copies, overwritable: Collection[Any] = ()) -> None:
        """Variants may overwrite their copies of the arrays in `overwritable`."""
        self._originals = originals
        self._overwritable = {id(array) for array in arrays_in(list(overwritable))}
        self._arrays: dict[int, tuple[str, Any]] = {}  # by their ids
        originals.map(self._note)

    def _note(self, array: Any, name: str) -> Any:
        refuse_jax(name, array)
        self._arrays[id(array)] = name, array
        return array

    def gpus(self) -> set[int]:
        devices = (array.__dlpack_device__() for _, array in self._arrays.values())
        return {int(index) for kind, index in devices if kind in _GPU_MEMORY}

    def exported(self) -> dict[str, Any]:
        return {name: _memory_of(name, array) for name, array in self._arrays.values()}

    def start_late(self) -> list[bool]:
        return [starts_late(array) for _, array in self._arrays.values()]

    def differentiated(self) -> list[bool]:
        has_backward = bool(self._originals.upstream)
        arrays = (array for _, array in self._arrays.values())
        return [has_backward and getattr(array, "requires_grad", False) for array in arrays]

    def overwritable(self) -> list[bool]:
        return [key in self._overwritable for key in self._arrays]

    def rebuilt(self, places: Sequence[tuple[int, Any, int, Any, bool]]) -> Copies:
        """The same arguments, with an array at each place for each one that was exported."""
        storages: dict[tuple[object, int], Any] = {}
        copies, written = {}, {}
        for (key, (name, array)), fields in zip(self._arrays.items(), places, strict=True):
            place = Place(*fields)
            copies[key] = _rebuild(name, array, place, storages)
            if place.is_written:
                written[f"{name} (which the reference changes)"] = copies[key]
        return self._originals.map(lambda array, _name: copies[id(array)])._replace(written=written)


def _memory_of(name: str, array: Any) -> Any:
    framework = owner_of(array)
    try:
        return framework.export_memory(array) if framework else array
    except BufferError as reason:
        raise BufferError(f"{name} cannot be read: {reason}") from reason


def _rebuild(name: str, array: Any, place: Place, storages: dict[tuple[object, int], Any]) -> Any:
    framework = owner_of(array)
    if framework is None:
        package = sys.modules[type(array).__module__.partition(".")[0]]
        if not hasattr(package, "from_dlpack"):
            raise TypeError(f"{name} cannot be copied, since {package.__name__} has no from_dlpack")
        return package.from_dlpack(place.view)
    if (framework, place.buffer) not in storages:
        storages[framework, place.buffer] = framework.adopt(place.block)
    return framework.rebuild(array, storages[framework, place.buffer], place.offset, None)
