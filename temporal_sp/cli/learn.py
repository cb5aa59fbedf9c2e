"""`tsp learn`."""

import logging
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from temporal_sp.cli.options import (
    FILE,
    Registered,
    model_output_options,
    reading_options,
    require_writable,
    say,
    scheme_option,
    seed_option,
    spacy_option,
    usage,
    worker_options,
)
from temporal_sp.scorers.registry import CONTROLLERS, RECIPES, methods

log = logging.getLogger(__name__)


@click.command()
@click.option("--method", type=Registered(methods), help="[default: ibt, or that of --from]")
@click.option("--from", "start", metavar="NAME|FILE", help="Go on from this model, also to new labels.")
@click.option("--train", metavar="CORPUS", multiple=True, help="A path or a name; repeat for more.  [default: sample]")
@click.option("--dev", metavar="CORPUS", multiple=True, help="For tuning the filter.  [default: held out from --train]")
@click.option("--pairs", type=FILE, help="A pair list that replaces the links of your own files.")
@scheme_option
@model_output_options("model.tsp")
@seed_option
@click.option("--folds", type=click.IntRange(min=2), help="Tune the filter by cross-validation with this many folds.")
@click.option("--events", is_flag=True, help="Also train an event tagger on these documents, for use on raw text.")
@click.option("--epochs", type=click.IntRange(min=1))
@click.option("--rate", type=click.FloatRange(min=0, min_open=True), help="Learning rate.")
@click.option("--recipe", type=click.Choice(RECIPES), help="ap, ibt: our settings or the paper's.")
@click.option("--margin", type=click.FloatRange(min=0), help="ap, ibt: by how much the gold label must win.")
@click.option("--without", metavar="GROUP", multiple=True, help="ap, ibt: switch off a group of features.")
@click.option("--solver", metavar="highs|pulp|pulp:NAME", help="ibt: the solver inside training.")
@click.option("--glove", type=FILE, help="pairwise, gcl: word vectors as GloVe text.  [default: en_core_web_md's]")
@click.option("--controller", type=click.Choice(CONTROLLERS), help="gcl: stateless or state-tracking.")
@click.option("--encoder", metavar="NAME|DIR", help="compact, large, encoder: the pretrained one.")
@click.option("--adapters", type=click.IntRange(min=1), help="encoder: average this many, each from its own seed.")
@click.option(
    "--checkpoint", metavar="FILE", help="compact, large: save the progress here, and go on from it if it exists."
)
@reading_options
@spacy_option
@worker_options
def learn(train: tuple[str, ...], dev: tuple[str, ...], output: Path, force: bool, **given: Any) -> None:
    """Train a model: the averaged perceptron (ap), or the structured one with the ILP in each update (ibt).

    With the extra `neural`: a small encoder that then runs without it (compact), the same heads on a large encoder
    (large), a large encoder for nearby pairs alone (encoder), BiLSTMs (pairwise), or those with a memory (gcl).
    """
    require_writable(output, force)
    from temporal_sp.cli.inputs import READING_KEYS, Inputs
    from temporal_sp.model.file import model_path
    from temporal_sp.runtime.overwriting import Guard
    from temporal_sp.training import learn as learning

    if not train:
        log.info("No --train given, so this trains on the bundled sample: a demonstration, too small for real use")
    with usage():
        inputs = Inputs.of(given)
        inputs.sources([*train, *dev])
        start = [model_path(given["start"])] if given["start"] is not None else []
        Guard([*start, *inputs.files([*train, *dev])] if output.exists() else ()).require_free(output)
    model = learning.learn(
        [inputs.corpus(name, "train") for name in train or ["sample"]],
        dev=[inputs.corpus(name, "dev") for name in dev],
        **{key: value for key, value in given.items() if value not in (None, ()) and key not in READING_KEYS},
    )
    model.save(output)
    finish(output, inputs.failed)


def finish(output: Path, failed: int) -> None:
    say(f"Wrote {output}. Use it with:\n  tsp predict DOC --model {shlex.quote(str(output))}")
    if failed:
        log.warning("%d files could not be used; they are named above", failed)
        sys.exit(1)
