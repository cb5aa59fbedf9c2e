"""UIMA counts UTF-16 code units, as Java does, and we count characters."""

import re
from bisect import bisect_left


class Offsets:
    def __init__(self, text: str) -> None:
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._wide_units = [place + number for number, place in enumerate(self._wide)]

    def units(self, characters: int) -> int:
        return characters + bisect_left(self._wide, characters)

    def characters(self, units: int) -> int:
        return units - bisect_left(self._wide_units, units)
