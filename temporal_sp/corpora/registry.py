"""The corpora that have names, and the layouts of their files."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from temporal_sp.corpora.record import CorpusRecord
from temporal_sp.runtime.places import ASSETS
from temporal_sp.runtime.registry import Registry

if TYPE_CHECKING:
    from temporal_sp.formats.source import File, Source

# Each gives the documents of one file.
LAYOUTS: "Registry[Callable[[File], Iterator[Source]]]" = Registry(
    "layout",
    "layouts",
    {
        "files": "temporal_sp.formats.reading:file_sources",
        "passages": "temporal_sp.corpora.layouts.passages:passage_sources",
        "narrativetime": "temporal_sp.corpora.layouts.narrativetime:narrativetime_sources",
        "omnitemp": "temporal_sp.corpora.layouts.omnitemp:omnitemp_sources",
        "dependency-graphs": "temporal_sp.corpora.layouts.dependency_graphs:graph_sources",
        "timeset": "temporal_sp.corpora.layouts.timeset:timeset_sources",
        "caters": "temporal_sp.corpora.layouts.stories:caters_sources",
        "fables": "temporal_sp.corpora.layouts.stories:fable_sources",
        "ecbplus": "temporal_sp.corpora.layouts.ecbplus:ecbplus_sources",
    },
)

_TIMEBANK = ("te3/timebank/*.tml",)
_TRAINING = (*_TIMEBANK, "te3/aquaint/*.tml")
_TEMPEVAL = {"train": _TRAINING, "dev": _TRAINING, "test": ("te3/platinum/*.tml",)}
_DENSE = dict.fromkeys(("train", "dev", "test"), _TIMEBANK)
_DENSE_RULE, _TEMPEVAL_RULE = (f"temporal_sp.corpora.splits:{name}_split" for name in ("dense", "tempeval"))
_TEMPEVAL_CREDIT = "UzZaman, Llorens, Derczynski, Verhagen, Allen and Pustejovsky 2013; TimeBank: Pustejovsky et al."
_DISCOURSE_CREDIT = "Naik, Breitfeller and Rosé 2019"
_ECB_DEV, _ECB_TEST = (2, 5, 12, 18, 21, 23, 34, 35), range(36, 46)
_ECB_TOPICS = {"train": sorted({*range(1, 36)} - {15, 17, *_ECB_DEV}), "dev": _ECB_DEV, "test": _ECB_TEST}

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
        "passages": CorpusRecord(
            "773 real passages of six genres, with model-labelled timelines",
            {split: (f"passages/{split}.jsonl",) for split in ("train", "dev")},
            "passages",
            "coarse",
            credit="texts from Wikipedia, Project Gutenberg, GUM, case reports, incident reports and TempEval-3 silver",
            terms="those of each passage's source; the non-commercial ones are all in dev",
        ),
        "whole": CorpusRecord(
            "Whole real documents, with model-labelled timelines",
            {split: (f"{ASSETS}/timelines/whole-{split}.jsonl",) for split in ("train", "dev")},
            "passages",
            "coarse",
            credit="texts from Wikipedia, GUM, case reports and the incident reports of DataHub and mybinder.org",
            terms="labels MIT; texts CC BY-SA, CC BY or BSD, and in dev also CC BY-NC-SA",
        ),
        "made-up": CorpusRecord(
            "Made-up letters, reports and stories told out of order, model-written and model-labelled",
            {"train": (f"{ASSETS}/timelines/made-up.jsonl",)},
            "passages",
            "coarse",
            credit="written for temporal_sp",
            terms="MIT",
        ),
        **{
            name: CorpusRecord(
                f"NarrativeTime: TimeBank-Dense's documents on whole timelines, by annotator {number}",
                dict.fromkeys(_DENSE, (f"narrativetime/nt_format/tbd_a{number}.jsonl",)),
                "narrativetime",
                "coarse",
                _DENSE_RULE,
                credit="Rogers, Karpinska, Gupta, Lialin, Smelkov and Rumshisky 2024",
                terms="MIT; the text is TimeBank's",
            )
            for number, name in enumerate(("narrativetime", "narrativetime-2"), 1)
        },
        "omnitemp": CorpusRecord(
            "OmniTemp: news summaries, with the order of the starts of all pairs",
            {split: (f"omnitemp/{split}/*.json",) for split in ("train", "test")},
            "omnitemp",
            "start-point",
            credit="Eirew, Bar and Dagan 2025",
        ),
        "tdg": CorpusRecord(
            "Temporal dependency graphs of Wikinews articles",
            {split: (f"tdg/{split}.txt",) for split in _DENSE},
            "dependency-graphs",
            "coarse",
            left_out=("tdg-14651", "tdg-30414", "tdg-176786"),
            credit="Yao, Qiu, Min and Xue 2020",
        ),
        "timeset": CorpusRecord(
            "TimeSET: the order of the main events of Wikinews articles",
            {split: (f"timeset/brat/{split}/*.ann",) for split in ("dev", "test")},
            "timeset",
            "coarse",
            credit="Hasegawa, Kandukuri, Holm, Yamakawa and Mitamura 2024",
            terms="CC BY 4.0",
        ),
        "caters": CorpusRecord(
            "CaTeRS: five-sentence stories",
            {
                **{split: (f"caters/caters_evaluation/{split}/*.ann",) for split in ("train", "dev")},
                "test": ("caters/caters_test/test/*.ann",),
            },
            "caters",
            "coarse",
            credit="Mostafazadeh, Grealish, Chambers, Allen and Vanderwende 2016",
        ),
        "fables": CorpusRecord(
            "Aesop's fables as temporal dependency trees",
            {"train": ("fables/*.xml",)},
            "fables",
            "coarse",
            credit="Bethard, Kolomiyets and Moens 2012; texts collected by McIntyre and Lapata",
        ),
        "e3c": CorpusRecord(
            "E3C: English clinical case reports, with THYME's labels",
            dict.fromkeys(("train", "test"), ("e3c/layer1/*.xml",)),
            scheme="e3c",
            rule="temporal_sp.corpora.splits:e3c_split",
            credit="Magnini, Altuna, Lavelli, Speranza and Zanoli 2020",
            terms="CC BY-NC",
        ),
        "ecbplus": CorpusRecord(
            "ECB+: which mentions are one event, within and across news articles; no links",
            {split: tuple(f"ecbplus/{topic}/*.xml" for topic in topics) for split, topics in _ECB_TOPICS.items()},
            "ecbplus",
            credit="Cybulska and Vossen 2014",
            terms="CC BY 3.0",
        ),
        "wikiwars": CorpusRecord(
            "WikiWars: the times of accounts of wars; no events or links",
            {"train": ("wikiwars/trainingset/tml/*.tml",), "test": ("wikiwars/testset/tml/*.tml",)},
            credit="Mazur and Dale 2010; as converted by Zhong, Sun and Cambria",
            terms="CC BY-SA 3.0",
        ),
    },
)
