"""What a rule says of an event's start, and how far each rule is trusted."""

from typing import NamedTuple

from temporal_sp.document.kinds import BASES
from temporal_sp.document.values import period

_RULES = {
    "stated": "own offset stamp",
    "inferred": """near between rough-clock fronted complement argument setting when offset-day speech life
        section-opening section-main section-other section-range""",
    "likely": """through bracket rough by after up joined participle clause relative purpose sequel inside subordinate
        offset-rough repeated title section-noun section-period flashback story story-far story-other dateline""",
}
# Chosen by each rule's record on the training labels, which `python -m experiments.event_dates --rules` prints.
BASIS_OF_RULE = {rule: basis for basis, rules in _RULES.items() for rule in rules.split()}


class Claim(NamedTuple):
    """That something starts within `value`, by `rule`, on the word of the time whose id is `timex`.

    `value` is empty if only its end, `until`, or only its distance from another event, `offset`, is told.
    """

    rule: str
    basis: str
    value: str
    timex: str
    until: str = ""
    offset: str = ""

    @classmethod
    def of(cls, rule: str, value: str, timex: str, until: str = "", offset: str = "") -> "Claim":
        return cls(rule, BASIS_OF_RULE[rule], value, timex, until, offset)

    def passed_on(self, rule: str) -> "Claim":
        """For another event. It is no surer than this claim or than the rule, and says nothing of an end."""
        basis = max(self.basis, BASIS_OF_RULE[rule], key=BASES.index)
        return Claim(
            rule if basis == BASIS_OF_RULE[rule] else self.rule, basis, self.value, self.timex, "", self.offset
        )

    def lies_within(self, other: "Claim") -> bool:
        inner, outer = period(self.value), period(other.value)
        return bool(inner and outer and outer.start <= inner.start and inner.end <= outer.end)

    @property
    def is_sure(self) -> bool:
        return self.basis != "likely"
