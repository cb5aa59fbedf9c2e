"""A method's options, checked and laid over its settings."""

from collections.abc import Mapping
from dataclasses import fields, replace
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

from temporal_sp.runtime.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Settings = TypeVar("_Settings", bound="DataclassInstance")

_POSITIVE = "adapters batch epochs half_life layers rank rate repeats slots units width windows_a_step".split()


def refuse_fixed(options: Mapping[str, Any], *names: str) -> None:
    """For training that goes on from a model, whose shape these options would change."""
    if given := options.keys() & set(names):
        raise InputError(f"{min(given)} is settled by the model that training goes on from; leave it out")


def configured(settings: _Settings, method: str, options: Mapping[str, Any]) -> _Settings:
    if unknown := options.keys() - {field.name for field in fields(settings)}:
        raise InputError(f"the method {method} has no option {min(unknown)}")
    for name in _POSITIVE:
        if name in options and not (isinstance(options[name], Real) and 0 < options[name] < inf):
            raise InputError(f"{name} must be a number above 0, not {options[name]!r}")
    return replace(settings, **options)
