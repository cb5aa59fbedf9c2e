"""CPU time and peak memory of `tsp learn`, in one process, with the test score of its model."""

import tempfile
from pathlib import Path

import temporal_sp as tsp
from experiments.parses import parsed_corpus
from experiments.tables import publish, table
from experiments.timing import costs

# Each command, and the corpus that scores its model.
COMMANDS = {
    "learn --method ibt --train tbdense:train --dev tbdense:dev": "tbdense:test",
    "learn --method ibt --train te3": "te3:test",
}


def main() -> None:
    rows = []
    for command, corpus in COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            [spent] = costs(["-m", "temporal_sp", *command.split(), "-o", path := Path(folder, "model.tsp")])
            model, gold = tsp.load(path), parsed_corpus(corpus)
        answers = [model.predict(parsed.document, annotate=False, words=parsed.words) for parsed in gold]
        score = tsp.evaluate([parsed.document for parsed in gold], answers)
        rows.append(
            [
                f"`tsp {command}`",
                f"{spent.cpu_seconds:.0f} s",
                f"{spent.megabytes:.0f} MB",
                f"{score.f1:.1f} on `{corpus}`",
            ]
        )
        print(*rows[-1], flush=True)
    publish("training", table(["command", "CPU time", "peak memory", "awareness"], rows))


if __name__ == "__main__":
    main()
