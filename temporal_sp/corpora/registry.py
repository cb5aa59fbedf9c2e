"""The corpora that have names, and the layouts of their files."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from temporal_sp.corpora.record import CorpusRecord
from temporal_sp.runtime.places import ASSETS
from temporal_sp.runtime.registry import Registry

if TYPE_CHECKING:
    from temporal_sp.formats.source import File, Source

# Each gives the documents of one file.
LAYOUTS = Registry[Callable[["File"], Iterator["Source"]]](
    "layout", "layouts", {"files": "temporal_sp.formats.reading:file_sources"}
)

_TIMEBANK = ("te3/timebank/*.tml",)
_TRAINING = (*_TIMEBANK, "te3/aquaint/*.tml")
_TEMPEVAL = {"train": _TRAINING, "dev": _TRAINING, "test": ("te3/platinum/*.tml",)}
_DENSE = dict.fromkeys(("train", "dev", "test"), _TIMEBANK)
_DENSE_RULE, _TEMPEVAL_RULE = (f"temporal_sp.corpora.splits:{name}_split" for name in ("dense", "tempeval"))
_TEMPEVAL_CREDIT = "UzZaman, Llorens, Derczynski, Verhagen, Allen and Pustejovsky 2013; TimeBank: Pustejovsky et al."
_DISCOURSE_CREDIT = "Naik, Breitfeller and Rosé 2019"

CORPORA = Registry[CorpusRecord](
    "corpus",
    "corpora",
    {
        "sample": CorpusRecord(
            "15 short made-up stories, model-labelled, with dense links",
            dict.fromkeys(("train", "dev"), (f"{ASSETS}/sample/*.tml",)),
            rule="temporal_sp.corpora.splits:sample_split",
            credit="written for temporal_sp",
            terms="MIT",
        ),
        "tbdense": CorpusRecord(
            "TimeBank-Dense: every pair within adjacent sentences",
            _DENSE,
            rule=_DENSE_RULE,
            pair_lists=("tbdense/TimebankDense.T3.txt",),
            credit="Cassidy, McDowell, Chambers and Bethard 2014",
        ),
        "te3": CorpusRecord(
            "TempEval-3: TimeBank and AQUAINT, with platinum as the test set",
            _TEMPEVAL,
            rule=_TEMPEVAL_RULE,
            credit=_TEMPEVAL_CREDIT,
        ),
        "matres": CorpusRecord(
            "MATRES: the order of verbs' start points",
            _TEMPEVAL,
            scheme="start-point",
            rule=_TEMPEVAL_RULE,
            pair_lists=("matres/timebank.txt", "matres/aquaint.txt", "matres/platinum.txt"),
            credit="Ning, Wu and Roth 2018",
        ),
        "tdd-man": CorpusRecord(
            "TDDiscourse: distant event pairs, labelled by its annotators",
            _DENSE,
            rule=_DENSE_RULE,
            pair_lists=tuple(f"tddiscourse/TDDMan{split}.tsv" for split in ("Train", "Dev", "Test")),
            credit=_DISCOURSE_CREDIT,
        ),
        "tdd-auto": CorpusRecord(
            "TDDiscourse: distant event pairs, inferred from dates",
            _DENSE,
            rule=_DENSE_RULE,
            pair_lists=tuple(f"tddiscourse/TDDAuto{split}.tsv" for split in ("Train", "Dev", "Test")),
            credit=_DISCOURSE_CREDIT,
        ),
        "verbclause": CorpusRecord(
            "Verbs and the clauses they govern, in TimeBank's WSJ articles",
            dict.fromkeys(("train", "dev"), _TIMEBANK),
            rule=_TEMPEVAL_RULE,
            pair_lists=("verbclause/timebank-verb-clause.txt",),
            credit="Bethard, Martin and Klingenstein 2007",
        ),
        "silver": CorpusRecord(
            "TempEval-3 silver: 2,452 machine-annotated articles",
            {"train": ("te3/silver/*.tml",)},
            credit=_TEMPEVAL_CREDIT,
        ),
    },
)
