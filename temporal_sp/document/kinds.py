"""The closed lists of names that documents and options use. The command line reads them, so nothing is imported."""

PAIR_TYPES = ("event-event", "event-timex", "event-dct", "timex-timex", "timex-dct")
# What becomes of a document's own links when it is predicted.
LINK_MODES = ("replace", "relabel", "keep")
# Where a link comes from, the most trusted first.
ORIGINS = ("user", "dates", "model")
# How a date or an order is known, the surest first.
BASES = ("stated", "inferred", "likely")
STATUSES = ("happened", "denied", "planned", "possible")
