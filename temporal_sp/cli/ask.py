"""`tsp ask`."""

import json
import logging
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from temporal_sp.cli.options import emit, json_option, model_options, reading_options, scheme_option, usage

if TYPE_CHECKING:
    from temporal_sp.document.records import Document
    from temporal_sp.model.model import Model
    from temporal_sp.reasoning.questions import Answer

log = logging.getLogger(__name__)

# Each explanation parses the document again.
_LINKS_EXPLAINED = 5


@click.command()
@click.argument("name", metavar="DOC")
@click.argument("a")
@click.argument("b")
@click.option("--explain", is_flag=True, help="Add the features that weighed most for each link of the proof.")
@json_option
@model_options
@scheme_option
@reading_options
def ask(name: str, a: str, b: str, explain: bool, as_json: bool, **given: Any) -> None:
    """Say how A stands to B, with the chain of links that proves it.

    A and B are ids or words of events or times; `dct` is the time of writing. The document's own links are used. If
    it has none, they are predicted first.
    """
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.reasoning import questions
    from temporal_sp.runtime.errors import InputError

    with usage():
        inputs = Inputs.of(given)
        sources = list(islice(inputs.sources([name]), 2))
        if len(sources) != 1:
            raise InputError(f"{name}: holds {'several documents' if sources else 'no document'}; give one file")
    document = sources[0].load()
    unlinked = not document.links and not document.prediction
    model = _model(given) if unlinked or explain else None
    if model and unlinked:
        log.info("%s has no links; predicting them with the model %s", sources[0].name, model.name)
        document = model.predict(
            document, profile=given["profile"], date_order=given["date_order"], scheme=given["scheme"]
        )
    with usage():
        source, target = (questions.find(document, words).id for words in (a, b))
    answer = questions.ask(document, source, target)
    reasons = _explanations(model, document, answer, given["profile"]) if model and explain else []
    if as_json:
        text = json.dumps({"document": document.id} | asdict(answer) | ({"explanations": reasons} if explain else {}))
    else:
        text = "\n\n".join([str(answer), *(_worded(document, reason) for reason in reasons)])
    emit(f"{text}\n".encode(errors="replace"))


def _model(given: dict[str, Any]) -> "Model":
    from temporal_sp.model.file import model_path
    from temporal_sp.model.model import load

    with usage():
        model_path(given["model_name"] or "default")
    model = load(given["model_name"] or "default", spacy_model=given["spacy_model"])
    with usage():
        model.profile_named(given["profile"])
    return model


def _explanations(model: "Model", document: "Document", answer: "Answer", profile: str | None) -> list[dict[str, Any]]:
    """One for each link of the proof or, if it has none, for the pair itself.

    `overruled` is None unless this model made the link: only then can a difference be laid to the constraints.
    """
    made = document.prediction
    if made and not profile and made.profile in model.profiles:
        profile = made.profile
    ours = bool(made and (made.model, made.profile) == (model.name, profile))
    links = {step.link.edge[:2]: step.link for step in answer.proof if step.link}
    if len(links) > _LINKS_EXPLAINED:
        log.info("Explaining the first %d of %d links; ask about the others by id", _LINKS_EXPLAINED, len(links))
    pairs = list(links) or [(answer.source, answer.target)] * (answer.source != answer.target)
    reasons = []
    for source, target in pairs[:_LINKS_EXPLAINED]:
        link, found = links.get((source, target)), model.explain(document, source, target, profile=profile)
        predicted = ours and link and link.confidence is not None
        reasons.append(
            {
                "source": source,
                "target": target,
                "link": link.relation if link else None,
                "local": found.local,
                "probabilities": {label: round(value, 4) for label, value in found.probabilities.items()},
                "overruled": found.local != found.relation if predicted else None,
                "features_for": found.relation,
                "features": [{"name": feature, "weight": round(weight, 4)} for feature, weight in found.features],
            }
        )
    return reasons


def _worded(document: "Document", reason: dict[str, Any]) -> str:
    from temporal_sp.reasoning.wording import mention, one_line

    if reason["link"] is None:
        outcome = "The document has no definite link between them."
    elif reason["overruled"] is None:
        outcome = f"The link, {reason['link']}, is the document's own and not this model's."
    elif reason["overruled"]:
        outcome = f"The constraints overruled it with {reason['link']}."
    else:
        outcome = "The constraints left that choice."
    local = f"{reason['local']} ({reason['probabilities'][reason['local']]:.0%} among the definite labels)"
    lines = [
        f"{mention(document, reason['source'])} and {mention(document, reason['target'])}:",
        f"  For this pair alone, the model's choice is {local}. {outcome}",
    ]
    if reason["features"]:
        lines.append(f"  Features that weighed most, for (+) and against (-) {reason['features_for']}:")
        lines += [f"  {feature['weight']:+8.2f}  {one_line(feature['name'])}" for feature in reason["features"]]
    return "\n".join(lines)
