"""The entry point. Commands load only when they run, so that `tsp --help` needs nothing heavy."""

import logging
import os
import signal
import sys
from typing import Any

import click

from temporal_sp.cli.streams import guard_standard_streams
from temporal_sp.runtime.errors import TspError
from temporal_sp.runtime.registry import imported
from temporal_sp.runtime.version import __version__
from temporal_sp.runtime.workers.processes import collect_garbage_rarely

COMMANDS = {
    "timeline": "Make one chronology of documents, with a source for every row.",
    "predict": "Order the events of documents.",
    "ask": "Say how two events stand to each other, with the proof.",
    "check": "Find, and repair, contradictions in annotated documents.",
    "learn": "Train a model on annotated documents.",
    "codl": "Adapt a model to unlabelled text.",
    "evaluate": "Score a system's output against gold.",
    "convert": "Write annotated documents for another tool, such as brat or INCEpTION.",
    "agree": "Compare annotators, and list where they differ.",
    "data": "List the named corpora, or fetch and describe one.",
}


class _Messages(logging.Handler):
    """Writes to whatever standard error is at the moment, which a progress bar may have taken over."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(prefix + self.format(record), file=sys.stderr, flush=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return imported(f"temporal_sp.cli.{cmd_name}:{cmd_name}") if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TspError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            # Even asking whether a file exists fails in a folder that may not be entered, or for too long a name.
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}") from error
        except KeyboardInterrupt:
            click.echo("Interrupted. Every file written so far is whole.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="temporal_sp")
@click.option("-q", "--quiet", is_flag=True, help="Show only warnings and errors.")
@click.option("-v", "--verbose", is_flag=True, help="Also show where an unexpected error arose.")
@click.pass_context
def tsp(context: click.Context, quiet: bool, verbose: bool) -> None:
    """Work out the order of events in a document, as a graph that never contradicts itself."""
    logger, handler = logging.getLogger("temporal_sp"), _Messages()
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG if verbose else logging.WARNING if quiet else logging.INFO)
    context.call_on_close(lambda: logger.removeHandler(handler))
    context.call_on_close(lambda: logger.setLevel(logging.NOTSET))


def main() -> None:
    # Our matrices are too small for BLAS threads, which only cost start-up time and fight with --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    guard_standard_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tsp(prog_name="tsp")
