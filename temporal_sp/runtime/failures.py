"""Letting one document fail without ending the run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from temporal_sp.runtime.errors import DiskFullError, TspError, UnavailableError

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    """Why one document gave no output."""

    cause: str

    def message(self, name: str) -> str:
        return self.cause if self.cause.startswith(name) else f"{name}: {self.cause}"


def attempt(function: Callable[..., Result], *arguments: object) -> Result | Failure:
    """The function's result, or the Failure that ends this document alone. What would fail them all is raised."""
    try:
        return function(*arguments)
    except (UnavailableError, DiskFullError):
        raise
    except TspError as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("ran out of memory; split the document")
    # A fault of ours on one odd document must not cost the other 99,999.
    except Exception as error:
        log.debug("unexpected error", exc_info=True)
        return Failure(f"unexpected {type(error).__name__}: {error} (a fault in temporal_sp; --verbose shows where)")
