"""The likeliest order of all the events, among those orders that the links and the dates allow."""

from collections.abc import Sequence
from math import inf

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.network import Network
from temporal_sp.document.records import Document
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.timeline.accounts import Account
from temporal_sp.reasoning.timeline.merging import Merged


def likeliest_rows(document: Document, dated: Network, events: Sequence[Merged]) -> list[int]:
    """Event n is node n. Where there is a choice, events go by their guessed time, then by their story's own order."""
    stories = DisjointSet(account.document for event in events for account in event.accounts)
    for event in events:
        for account in event.accounts[1:]:
            stories.merge(event.accounts[0].document, account.document)
    story = {name: min(subset) for subset in stories.subsets() for name in subset}
    times = _guessed_times(document, events)

    def key(number: int) -> tuple[float, str, float]:
        accounts = events[number].accounts
        return times[number], story[accounts[0].document], sum(account.place for account in accounts) / len(accounts)

    ordering = Ordering(dated.graph)
    priority = [-1] * len(ordering.later)
    for place, number in reversed(list(enumerate(sorted(range(len(events)), key=key)))):
        priority[ordering.moment[2 * number]] = place
    rank = {moment: place for place, moment in enumerate(ordering.sorted_by(priority))}
    return sorted(range(len(events)), key=lambda number: (rank[ordering.moment[2 * number]], key(number)))


def _guessed_times(document: Document, events: Sequence[Merged]) -> list[float]:
    """An event keeps up with the last date before it in its document's order; those before any take the first.

    A second round carries that to the documents that have no dates, through the events that they share.
    """
    orders: dict[str, list[tuple[Account, int]]] = {}
    for number, event in enumerate(events):
        for account in event.accounts:
            orders.setdefault(account.document, []).append((account, number))
    periods = [document.period_of(event.when) for event in document.events]
    times: list[float] = [period.start if period else inf for period in periods]
    ends: list[float] = [period.end - 1 if period else inf for period in periods]
    for undated_too in (False, False, True):
        guesses: dict[int, float] = {}
        for order in orders.values():
            order.sort(key=lambda item: item[0].place)
            real = [number for account, number in order if account.status == "happened" and times[number] < inf]
            window = order[-1][0].window
            now = times[real[0]] if real else window.end - 1 if window and undated_too else inf
            for account, number in order:
                if periods[number] and account.status != "happened":
                    continue
                if periods[number]:
                    # "In 1921" after "5 March 1921" stays after it.
                    now = min(max(now, times[number]), ends[number])
                elif times[number] < inf:
                    now = times[number]
                guesses[number] = max(guesses.get(number, -inf), now) if now < inf else guesses.get(number, -inf)
        times = [time if guesses.get(number, -inf) == -inf else guesses[number] for number, time in enumerate(times)]
    return times
