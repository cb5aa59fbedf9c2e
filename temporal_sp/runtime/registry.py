"""Named implementations of one stage, loaded only when they are asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from temporal_sp.runtime.errors import InputError, UnavailableError

Entry = TypeVar("Entry")

# The extra that installs each optional package.
_EXTRAS = dict.fromkeys(("torch", "transformers", "peft", "huggingface_hub", "safetensors", "onnx"), "neural")


def imported(reference: str) -> Any:
    """The object that `module:name` stands for, or one line on what to install."""
    module, _, name = reference.partition(":")
    try:
        return getattr(import_module(module), name)
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        raise UnavailableError(
            f"{extra} models need {error.name}: install temporal_sp with its extra, as in `pip install '.[{extra}]'`"
        ) from error


@cache
def _installed() -> Any:
    from importlib.metadata import entry_points

    return entry_points()


class Registry(Mapping[str, Entry]):
    """An entry is given as itself or as `module:name`.

    Another package adds one with an entry point in the group `temporal_sp.GROUP`. Those are looked for only when the
    built-in names do not settle a question, and never replace one.
    """

    def __init__(self, noun: str, group: str, entries: Mapping[str, Entry | str]) -> None:
        self._noun, self._group, self._entries = noun, f"temporal_sp.{group}", dict(entries)

    def __getitem__(self, name: str) -> Entry:
        if name not in self._entries:
            point = _installed().select(group=self._group)[name]
            try:
                return point.load()
            # Another package's code may raise anything.
            except Exception as error:
                raise UnavailableError(f"the {self._noun} {name} ({point.value}) cannot be loaded: {error}") from error
        entry = self._entries[name]
        return imported(entry) if isinstance(entry, str) else entry

    def __iter__(self) -> Iterator[str]:
        yield from self._entries
        yield from sorted(_installed().select(group=self._group).names - self._entries.keys())

    def __contains__(self, name: object) -> bool:
        return any(name == known for known in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def named(self, name: str) -> Entry:
        """The entry, or an error that lists the choices."""
        if name not in self:
            raise InputError(f"no {self._noun} is called {name!r}; choose from {', '.join(self)}")
        return self[name]
