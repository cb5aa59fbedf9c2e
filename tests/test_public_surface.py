"""What has been released stays. Lines may be added to fixtures/public-surface.txt, and never taken away."""

import dataclasses
import inspect
from pathlib import Path

import click

import temporal_sp as tsp
from temporal_sp.cli.main import COMMANDS
from temporal_sp.cli.main import tsp as group

RELEASED = Path(__file__).parent / "fixtures" / "public-surface.txt"
METHODS = ("predict", "explain", "scores", "save")


def arguments(name, function):
    """Each argument with its place, if it can be given by place, and with `=` if it can be left out."""
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        by_place = f" at {place}" if argument.kind is argument.POSITIONAL_OR_KEYWORD else ""
        if argument.name not in ("self", "words"):
            yield f"{name}({argument.name}{'' if argument.default is argument.empty else '='}){by_place}"


def surface():
    for name in tsp.__all__:
        yield name
        value = getattr(tsp, name)
        if inspect.isfunction(value) or (dataclasses.is_dataclass(value) and value is not tsp.Model):
            yield from arguments(name, value)
    for method in METHODS:
        yield from arguments(f"Model.{method}", getattr(tsp.Model, method))
    yield from (f"Relation.{relation}" for relation in tsp.Relation)
    commands = {"tsp": group} | {f"tsp {name}": group.get_command(None, name) for name in COMMANDS}
    for name, command in commands.items():
        for option in (parameter for parameter in command.params if isinstance(parameter, click.Option)):
            yield from (f"{name} {flag}" for flag in option.opts)
            yield from (f"{name} {option.opts[-1]} {choice}" for choice in getattr(option.type, "choices", ()))


def test_nothing_released_is_gone():
    assert set(RELEASED.read_text().splitlines()) - set(surface()) == set()


def test_everything_public_is_on_record():
    assert set(surface()) - set(RELEASED.read_text().splitlines()) == set()
