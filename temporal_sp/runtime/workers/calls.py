"""A function that is sent to a worker once and called there many times, and the way back for its results."""

import logging
import pickle
import threading
from collections.abc import Callable
from logging.handlers import BufferingHandler
from typing import Any

# Takes an item, and gives a future for `collect`.
Submit = Callable[[Any], Any]

# On a worker: the functions that it has been sent, with the model inside them, by the token of their run.
_functions: dict[str, Callable[[Any], Any]] = {}
# spaCy pipelines and the capture of warnings are not made for the threads of one Dask worker to share.
_one_at_a_time = threading.Lock()


def install(token: str, payload: bytes) -> None:
    _functions[token] = pickle.loads(payload)


def uninstall(token: str) -> None:
    _functions.pop(token, None)


def call(token: str, item: Any) -> tuple[Any, list[tuple[int, str]]]:
    logger, capture = logging.getLogger("temporal_sp"), BufferingHandler(capacity=2**62)
    with _one_at_a_time:
        logger.addHandler(capture)
        try:
            return _functions[token](item), [(record.levelno, record.getMessage()) for record in capture.buffer]
        finally:
            logger.removeHandler(capture)


def collect(future: Any) -> Any:
    result, messages = future.result()
    for level, message in messages:
        logging.getLogger("temporal_sp").log(level, "%s", message)
    return result
