"""Copy the headline figures from the tables of docs/results.md into the README."""

from experiments.tables import RESULTS, publish, table

README = RESULTS.parents[1] / "README.md"
MODELS = ("default", "sparse", "encoder")
GENRES = {
    "whole: biography": "biographies",
    "whole: story": "stories",
    "whole: incident": "incident reports",
    "whole: clinical": "case reports",
    "whole: legal": "legal letters",
    "whole: news": "news",
    "**whole**": "all 18 whole documents",
    "**passages**": "161 passages",
}
# Each test's corpus and what is given, with the best of Ning et al.'s saved outputs under the same scorer.
TESTS = {
    "TimeBank-Dense": ("tbdense:test", "its list of pairs", "48.2"),
    "TempEval-3 platinum, the closure's pairs": ("te3:test", "the closure's pairs", "67.2"),
    "TempEval-3 platinum, from gold events and times": ("te3:test", "events and times", "39.9"),
    "TempEval-3 platinum, from bare text": ("te3:test", "bare text", ""),
    "MATRES": ("matres:test", "its list of pairs", ""),
    "TDDiscourse, manual": ("tdd-man:test", "its list of pairs", ""),
    "OmniTemp": ("omnitemp:test", "its list of pairs", ""),
}


def published(name: str) -> list[dict[str, str]]:
    text = RESULTS.read_text().partition(f"<!-- {name} -->\n")[2].partition("<!--")[0]
    header, _, *rows = (line[2:-2].split(" | ") for line in text.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def genres() -> str:
    default, encoder = ({row["documents"]: row for row in published(n)} for n in ("questions", "questions-encoder"))
    columns = ("order of the text", "`ask` right", "`ask` wrong", "forced choice")
    rows = [
        [name, *(default[group][column] for column in columns), encoder[group]["forced choice"]]
        for group, name in GENRES.items()
    ]
    return table(
        ["", "the order of the text", "`tsp ask` right", "wrong", "right if it must choose", "`encoder`, if it must"],
        rows,
    )


def news() -> str:
    def f1(model: str, corpus: str, given: str) -> str:
        return next((row["F1"] for row in published(model) if (row["corpus"], row["given"]) == (corpus, given)), "")

    rows = [[name, *(f1(model, *test[:2]) for model in MODELS), test[2]] for name, test in TESTS.items()]
    return table(["test", *(f"`{model}`" for model in MODELS), "best of Ning et al."], rows)


TABLES = {"genres": genres, "news": news}

if __name__ == "__main__":
    for marker, make in TABLES.items():
        publish(marker, make(), README)
