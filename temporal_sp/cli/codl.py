"""`tsp codl`."""

import logging
from pathlib import Path
from typing import Any

import click

from temporal_sp.cli.learn import finish
from temporal_sp.cli.options import (
    FILE,
    model_options,
    model_output_options,
    reading_options,
    require_writable,
    scheme_option,
    seed_option,
    usage,
    worker_options,
)
from temporal_sp.scorers.registry import RECIPES

log = logging.getLogger(__name__)


@click.command()
@click.option(
    "--unlabeled", "--unlabelled", metavar="DIR", multiple=True, required=True, help="Text; links are ignored."
)
@model_options
@click.option("--train", metavar="CORPUS", multiple=True, help="Start from a model trained on this, not from --model.")
@click.option("--dev", metavar="CORPUS", multiple=True, help="Keep the update that scores best here.")
@click.option("--pairs", type=FILE, help="A pair list that replaces the links of your own --train and --dev files.")
@click.option("--teacher", metavar="NAME|FILE", help="Let this model, such as `encoder`, do the labelling.")
@click.option(
    "--recipe",
    type=click.Choice(RECIPES),
    help="Learn only new features, or mix all weights as the paper does.  [default: tuned]",
)
@click.option("--gamma", type=click.FloatRange(0, 1), help="The old weights' share; implies paper.  [default: 0.7]")
@click.option("--rounds", type=click.IntRange(min=1), help="At most this many rounds of mixing.  [default: 3]")
@scheme_option
@model_output_options("codl.tsp")
@seed_option
@reading_options
@worker_options
def codl(
    unlabeled: tuple[str, ...], train: tuple[str, ...], dev: tuple[str, ...], output: Path, force: bool, **given: Any
) -> None:
    """Adapt a model to unlabelled text: label it under the constraints, and learn from the sure links.

    Where that gains nothing, the model that is written has the old weights.
    """
    require_writable(output, force)
    if train and given["model_name"]:
        raise click.UsageError("give either --model or --train, not both")
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.graph.schemes import scheme_of
    from temporal_sp.language.pipeline import DEFAULT_PIPELINE
    from temporal_sp.model.model import load
    from temporal_sp.runtime.overwriting import Guard
    from temporal_sp.training import adaptation
    from temporal_sp.training.learn import learn

    names = [*unlabeled, *train, *dev]
    with usage():
        raw, gold = Inputs.of(given | {"pairs": None}, texts_first=True), Inputs.of(given)
        gold.sources(names)
        Guard(gold.files(names) if output.exists() else ()).require_free(output)
    texts = [raw.corpus(name, "train") for name in unlabeled]
    held = [gold.corpus(name, "dev") for name in dev]
    teacher = load(given["teacher"]) if given["teacher"] else None
    shared = {key: given[key] for key in ("seed", "jobs", "scheduler")}
    if train:
        corpora = [gold.corpus(name, "train") for name in train]
        model = learn(corpora, dev=held, spacy_model=given["spacy_model"] or DEFAULT_PIPELINE, **shared)
    else:
        model = load(given["model_name"] or "default", spacy_model=given["spacy_model"])
        log.info("Starting from the model %s", model.name)
    with usage():
        name, profile = model.profile_named(given["profile"], given["scheme"])
    if given["scheme"] and not train and scheme_of(profile.scheme) != given["scheme"]:
        raise click.UsageError(
            f"the profile {name} of {model.name} has no {given['scheme']} labels, and unlabelled text cannot teach "
            "them; give a model from `tsp learn --from`, or --train"
        )
    options = {key: given[key] for key in ("recipe", "gamma", "rounds", "date_order") if given[key] is not None}
    adaptation.codl(texts, model, dev=held, profile=name, teacher=teacher, **options, **shared).save(output)
    finish(output, raw.failed + gold.failed)
