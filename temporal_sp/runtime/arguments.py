"""Naming the argument that a caller got wrong, in place of an error from deep inside."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, ParamSpec, Protocol, TypeVar, Union, get_args, get_origin

from temporal_sp.runtime.errors import InputError, TspError, WrongTypeError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_WIDER: dict[object, Any] = {int: Integral, float: Real, tuple: (tuple, list), bool: object}
_NAMES: dict[object, str] = {NoneType: "None", str: "a string", int: "a whole number", float: "a number"}
_NAMES |= {PathLike: "a path", Mapping: "a mapping", dict: "a mapping"}


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For exported functions. A value of another type that serves as well, as 1e6 does for a count, is let through.

    So annotations are consulted only after a failure. Two mistakes cause none, and are refused first: NaN for a
    number, and a string such as "false" for a switch.
    """
    signature = inspect.signature(function)
    caller = function.__qualname__.removesuffix(".__init__")
    hints = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    numbers = {name for name, hint in hints.items() if {int, float} & {*_choices(hint)}}

    @wraps(function)
    def checking(*by_place: Arguments.args, **by_name: Arguments.kwargs) -> Result:
        given = signature.bind(*by_place, **by_name)
        for name, value in _each(given):
            if hints.get(name) is bool and isinstance(value, str):
                raise WrongTypeError(f"{caller}: {name} must be True or False, not {value!r}")
            if (name in numbers or name not in hints) and isinstance(value, Real) and value != value:
                raise InputError(f"{caller}: {name} must be a number, not nan")
        try:
            return function(*by_place, **by_name)
        except (TypeError, AttributeError, ValueError, LookupError) as error:
            if not isinstance(error, TspError):
                for name, value in _each(given):
                    _require_throughout(value, hints.get(name, Any), f"{caller}: {name}")
            raise
        except OSError as error:
            if error.filename is None:
                raise
            raise InputError(f"{error.filename}: {error.strerror}") from error

    return checking


def require_type(value: object, hint: Any, name: str) -> None:
    if not _fits(value, hint):
        raise WrongTypeError(f"{name} must be {_described(hint)}, not {reprlib.repr(value)} ({type(value).__name__})")


def _require_throughout(value: Any, hint: Any, name: str) -> None:
    """Also in the fields of records, which take whatever they are given."""
    require_type(value, hint, name)
    if isinstance(value, list | tuple):
        for place, item in enumerate(value):
            _require_throughout(item, Any, f"{name}[{place}]")
    elif is_dataclass(value) and not isinstance(value, type):
        for field in fields(value):
            _require_throughout(getattr(value, field.name), field.type, f"{name}.{field.name}")


def _each(given: inspect.BoundArguments) -> Iterator[tuple[str, Any]]:
    for name, value in given.arguments.items():
        kind = given.signature.parameters[name].kind
        if kind is inspect.Parameter.VAR_KEYWORD:
            yield from value.items()
        else:
            yield from ((name, item) for item in (value if kind is inspect.Parameter.VAR_POSITIONAL else [value]))


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: Any, hint: Any) -> bool:
    """True also where there is no telling, as for what a generator yields."""
    if len(choices := _choices(hint)) > 1:
        return any(_fits(value, choice) for choice in choices)
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Any, inspect.Parameter.empty) or not isinstance(kind, type) or Protocol in kind.__mro__:
        return True
    if not isinstance(value, _WIDER.get(kind, kind)):
        return False
    if not parts or not issubclass(kind, Iterable) or not isinstance(value, str | bytes | list | tuple | set | dict):
        return True
    if kind is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(_fits, value, parts))
    if issubclass(kind, Mapping):
        return isinstance(value, dict) and all(all(map(_fits, pair, parts)) for pair in value.items())
    return all(_fits(item, parts[0]) for item in value)


def _described(hint: Any) -> str:
    if len(choices := _choices(hint)) > 1:
        *first, last = dict.fromkeys(map(_described, choices))
        return f"{', '.join(first)} or {last}" if first else last
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in _NAMES or not parts:
        name = getattr(kind, "__name__", str(kind))
        return _NAMES.get(kind, f"{'an' if name[0] in 'AEIOU' else 'a'} {name}")
    if kind is tuple and parts[-1] is not ...:
        return f"({', '.join(map(_described, parts))})"
    return "a list" if parts[0] is Any else f"a list (each {_described(parts[0])})"
