"""How far a long run has come."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

log = logging.getLogger(__name__)

Item = TypeVar("Item")


def with_progress(items: Iterable[Item]) -> Iterator[Item]:
    """A live count on a terminal; in a log, a line for each hundred documents."""
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        for count, item in enumerate(items, 1):
            yield item
            if count % 100 == 0:
                log.info("%d documents so far", count)
        return
    from rich.console import Console

    with Console(stderr=True).status("Starting") as status:
        for count, item in enumerate(items, 1):
            yield item
            status.update(f"{count:,} documents")
