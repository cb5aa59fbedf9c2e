"""Train the shipped `sparse` model by inference-based training, and write it into the package.

Each profile is calibrated on its corpus's dev documents and, by cross-validation, on its training documents. No dev
or test document is trained on.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path
from zlib import crc32

from experiments.lab import documents, examples
from experiments.parses import parsed
from experiments.stories import stories
from experiments.teacher import HEADS, apart, seen, taught
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.model.model import Model
from temporal_sp.runtime.places import ASSETS
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.learn import Trial, tuned_profiles
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.profiles import profile_choices
from temporal_sp.training.sparse_training import Labelled, train_sparse

RECIPE = Recipe(epochs=6)
FOLDS = 3
SILVER_STEP = 5


def as_from_text(gold: Parsed) -> Parsed:
    """The same events with the attributes that our tagger gives them, which is what raw text will bring."""
    blank = {"event_class": "", "tense": "", "aspect": "", "polarity": "", "modality": "", "pos": ""}
    events = tuple(replace(event, **blank) for event in gold.document.events)
    return Annotator(find=False)(replace(gold.document, events=events), gold.words)


def fold_of(text: Parsed) -> int:
    return crc32(text.document.id.encode()) % FOLDS


def gold_examples() -> list[tuple[Parsed, Labelled]]:
    """TimeBank-Dense counts twice, once with each kind of attributes, and also teaches the `te3` head.

    The larger corpora have gold attributes in one document of two.
    """
    dense = documents("tbdense:train")
    made_up = [Annotator(find=False)(story, parsed(story).words) for story in stories()] + documents("sample:train")
    texts = {
        head: [as_from_text(p) if n % 2 else p for n, p in enumerate(documents(f"{head}:train"))] for head in HEADS
    }
    texts["tbdense"] = [*dense, *map(as_from_text, dense), *made_up]
    texts["te3"] += dense
    return [pair for head in HEADS for pair in zip(texts[head], examples(texts[head], head, RECIPE), strict=True)]


def silver_examples() -> list[Labelled]:
    """Silver's machine-made links, in a head of their own: they teach only through the weights that all heads share."""
    texts = (parsed(source.load()) for source in list(corpus_sources("silver"))[::SILVER_STEP])
    return examples((as_from_text(text) for text in texts if text.document.links), "silver", replace(RECIPE, far=0))


def train() -> Model:
    schemes = {head: scheme_of(documents(f"{head}:dev")[0].document.scheme) for head in HEADS}
    sets = [TrainingSet(head, schemes[head], documents(f"{head}:train"), documents(f"{head}:dev")) for head in HEADS]
    gold, silver = gold_examples(), silver_examples() + apart(taught(RECIPE))
    scorer = train_sparse([example for _, example in gold] + silver, RECIPE)
    scorer = replace(scorer, heads={head: scorer.heads[head] for head in HEADS})
    trials: list[Trial] = [(scorer, sets)]
    for fold in range(FOLDS):
        # These serve only to calibrate, for which the quicker local learner will do.
        rest = [example for text, example in gold if fold_of(text) != fold]
        held = [replace(part, dev=[text for text in part.train if fold_of(text) == fold]) for part in sets]
        trials.append((train_sparse(rest + silver, replace(RECIPE, structured=False)), held))
    profiles, scores = tuned_profiles(profile_choices(sets), trials)
    corpora = [*(f"{head}:train" for head in HEADS), "sample:train", "stories", "silver", "silver, by the encoder"]
    settings = {"method": "ibt", "train": corpora, **asdict(RECIPE), "held_out": scores}
    names = [source.stem.name for source in corpus_sources("silver")][::SILVER_STEP]
    return Model(scorer, profiles, settings, seen() | {*names, *(text.document.id for text, _ in gold)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ASSETS / "sparse.tsp")
    output, model = parser.parse_args().output, train()
    model.save(output)
    print(f"Wrote {output.name}, {output.stat().st_size / 1e6:.1f} MB")
    for name, profile in model.profiles.items():
        print(f"{name}: held-out {profile.metric} {model.settings['held_out'][name]}; {profile}")


if __name__ == "__main__":
    main()
