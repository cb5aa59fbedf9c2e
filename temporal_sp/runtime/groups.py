"""Cutting a stream into groups of neighbours."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def groups(items: Iterable[Item], weight: Callable[[Item], int], most: int, workers: int = 1) -> Iterator[list[Item]]:
    """Each weighs at most `most`, or is one item. For several workers the last dwindle, so all end together."""
    waiting: deque[tuple[Item, int]] = deque()
    left, shares = 0, 2 * workers - 1

    def taken() -> list[Item]:
        nonlocal left
        group: list[Item] = []
        floor = left - min(most, left // shares)
        while waiting and (not group or left - waiting[0][1] >= floor):
            left -= waiting[0][1]
            group.append(waiting.popleft()[0])
        return group

    def rest() -> Iterator[list[Item]]:
        while waiting:
            yield taken()

    try:
        for item in items:
            waiting.append((item, weight(item)))
            left += waiting[-1][1]
            while left >= shares * most:
                yield taken()
    # What came before an error in the stream is still dealt with.
    except Exception:
        yield from rest()
        raise
    yield from rest()
