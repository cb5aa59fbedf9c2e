"""Options that several commands share. Like every command module, this imports nothing heavy at the top."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from temporal_sp.document.values import DATE_ORDERS
from temporal_sp.runtime.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Registered(click.Choice):
    """The names in a registry, which is searched only as far as the name that was given."""

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        self._names, self.case_sensitive = names, False

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return tuple(self._names())

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value if value in self._names() else super().convert(value, param, ctx)


def _scheme(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    if name is None:
        return None
    from temporal_sp.graph.schemes import Scheme

    with usage():
        return Scheme.load(name)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


encoding_option = click.option(
    "--encoding", metavar="NAME", help="Encoding of the inputs that name none.  [default: UTF-8]"
)
spacy_option = click.option("--spacy-model", metavar="NAME|DIR", help="Another spaCy pipeline, or a copy on disk.")
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
scheme_option = click.option(
    "--scheme",
    metavar="NAME|FILE",
    callback=_scheme,
    help="The labels of the links: a name, or a TOML file of your own.",
)
include_option = click.option(
    "--include", metavar="md,pdf,...|all", help="In folders, also read these: md, html, docx, pdf, eml, mbox."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")

# Parameters: dct, dct_from, date_order, timezone, encoding, include. Hand them to `inputs.Inputs`.
reading_options = _together(
    click.option("--dct", metavar="DATE", help="When the text was written, for documents that do not say."),
    click.option(
        "--dct-from",
        metavar="filename|header|TABLE.csv",
        help="Date each document by its file name, its first lines, or a table of names and dates.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(DATE_ORDERS),
        help="How to read a date such as 03/05/2024.  [default: month-first]",
    ),
    click.option("--timezone", metavar="ZONE", help="The zone of clock times that name none, such as Europe/Paris."),
    encoding_option,
    include_option,
)
# Parameters: model_name, profile, spacy_model.
model_options = _together(
    click.option("--model", "model_name", metavar="NAME|FILE", help="A shipped model or a file.  [default: default]"),
    click.option(
        "--profile", metavar="NAME", help="The shipped models have dense (default), dense-labels, te3, matres."
    ),
    spacy_option,
)
worker_options = _together(
    click.option("-j", "--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Processes to use."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."),
)


def _file_name(_context: click.Context, _option: click.Parameter, name: str) -> Path:
    if name.endswith(("/", os.sep)):
        raise click.BadParameter(f"a model is one file; name it, as in {name}model.tsp")
    return Path(name)


def model_output_options(default: str) -> Callable[[Command], Command]:
    return _together(
        click.option(
            "-o", "--output", type=click.Path(dir_okay=False), callback=_file_name, default=default, show_default=True
        ),
        click.option("--force", is_flag=True, help="Replace the model file if it exists."),
    )


@contextmanager
def usage() -> Iterator[None]:
    """Inside this, bad input is the command line's fault, and ends with status 2."""
    try:
        yield
    except InputError as error:
        raise click.UsageError(str(error)) from error


def require_writable(output: Path, force: bool) -> None:
    """Checked before the work starts, so that no training is wasted."""
    if output.exists() and not force:
        raise click.UsageError(f"{output} exists; pass --force to replace it, or choose another name with -o")
    folder = next(parent for parent in output.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise click.UsageError(f"{output}: cannot be written, because {folder} is not a writable folder")


def emit(data: bytes) -> None:
    click.echo(data, nl=False)


def say(text: str) -> None:
    emit(f"{text}\n".encode(errors="replace"))
