"""All the rules.

At each place the longest phrase is taken whose symbol is in `WHOLE` and whose guard passes; of two as long, the
one listed first. A NOT phrase is passed over whole.
"""

from temporal_sp.language.times.rules.clocks import CLOCKS
from temporal_sp.language.times.rules.days import DAYS
from temporal_sp.language.times.rules.lengths import LENGTHS, NOT_TIMES, SETS, STRETCHES
from temporal_sp.language.times.rules.periods import CHOICES, PERIODS
from temporal_sp.language.times.rules.ranges import RANGES
from temporal_sp.language.times.rules.relative import MODIFIED, SHIFTS
from temporal_sp.language.times.rules.years import YEARS

WHOLE = frozenset("NOT DAY PERIOD A_YEAR AGE SHIFT TIME DATE DURATION SET RANGE".split())
TABLES = NOT_TIMES, STRETCHES, YEARS, CHOICES, DAYS, CLOCKS, SHIFTS, PERIODS, MODIFIED, SETS, LENGTHS, RANGES
RULES = tuple(rule for table in TABLES for rule in table)
