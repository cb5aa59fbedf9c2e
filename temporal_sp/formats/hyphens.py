"""Whether a hyphen at a line's end belongs to the word, or only breaks it."""

import re
from functools import cached_property

_NUMBERS = frozenset(
    """one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred half first second third fourth fifth sixth seventh eighth ninth""".split()
)
_COUNTED = _NUMBERS | frozenset("minute hour day night week month year decade century quarter thirds time".split())
_FIRST_PARTS = frozenset("self well long short high full year month twenty thirty".split())
_LAST_PARTS = frozenset("old term based related called known wide scale".split())
_ENDINGS = frozenset("s ly er est ed en ened ing ish age ages y".split())

# Shorter words, such as "with" and "out", are too often the parts of one.
_SHORTEST_PART = 5


class Hyphens:
    """The text's own spelling elsewhere decides first."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> frozenset[str]:
        text = re.sub(r"\b\w+[-\u2010\u2011¬]\s+\w+", " ", self._text.lower())
        pairs = (f"{match[1]}-{match[2]}" for match in re.finditer(r"\b(\w+)-(?=(\w+))", text))
        return frozenset((*re.findall(r"\w+", text), *pairs))

    def between(self, left: str, right: str) -> str:
        """What stands between the parts on one line: nothing, a hyphen, or as in "pre- and post-war" a space too."""
        if not (left.isalpha() and right.isalpha()) or (right[0].isupper() and not left.isupper()):
            return "-"
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._words:
            return "-"
        if left + right in self._words:
            return ""
        if right == "and" and left != "thous":
            return "- "
        if min(len(left), len(right)) >= _SHORTEST_PART and self._words >= {left, right}:
            return "-"
        compound = (left in _FIRST_PARTS and right not in _ENDINGS) or right in _LAST_PARTS
        return "-" if compound or (left in _NUMBERS and right in _COUNTED) else ""
