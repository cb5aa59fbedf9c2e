"""`tsp ask`."""

import json
import logging
import re
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from temporal_sp.cli.loading import named_model, timeline_of
from temporal_sp.cli.options import (
    emit,
    json_option,
    model_options,
    reading_options,
    scheme_option,
    usage,
    worker_options,
)

if TYPE_CHECKING:
    from temporal_sp.document.records import Document
    from temporal_sp.formats.source import Source
    from temporal_sp.model.model import Model
    from temporal_sp.reasoning.questions import Answer
    from temporal_sp.reasoning.timeline.records import Timeline

log = logging.getLogger(__name__)

# Each explanation parses the document again.
_LINKS_EXPLAINED = 5


@click.command()
@click.argument("name", metavar="DOC|FOLDER|TIMELINE")
@click.argument("a")
@click.argument("b")
@click.option("--explain", is_flag=True, help="Add the features that weighed most for each link of the proof.")
@json_option
@model_options
@scheme_option
@reading_options
@worker_options
def ask(name: str, a: str, b: str, explain: bool, as_json: bool, **given: Any) -> None:
    """Say how A stands to B, with the chain of links that proves it.

    A and B are ids, or any form of the words of events or times, or phrases; `dct` is the time of writing. A
    document's own links are used. If it has none, they are predicted first. A folder is merged into one timeline first.
    """
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.runtime.errors import InputError

    with usage():
        inputs = Inputs.of(given, every_suffix=True)
        saved = _saved_timeline(name, given["encoding"])
        found = iter(()) if saved else inputs.sources([name])
        sources = list(islice(found, 2))
        if not saved and not sources:
            raise InputError(f"{name}: holds no document")
        if explain and len(sources) != 1:
            raise InputError(f"{name}: --explain needs one document")
    if len(sources) == 1:
        document, answer, reasons = _of_document(sources[0], a, b, explain, given)
    else:
        document, answer, reasons = *_of_timeline(saved or timeline_of(chain(sources, found), given), a, b), []
    if as_json:
        record = {key: value for key, value in asdict(answer).items() if key != "likely" or value}
        text = json.dumps({"document": document.id} | record | ({"explanations": reasons} if explain else {}))
    else:
        text = "\n\n".join([str(answer), *(_worded(document, reason) for reason in reasons)])
    emit(f"{text}\n".encode(errors="replace"))


def _saved_timeline(name: str, encoding: str | None) -> "Timeline | None":
    from temporal_sp.formats.json_document import parse_json
    from temporal_sp.reasoning.timeline.records import FORMAT, Timeline
    from temporal_sp.runtime.files import read_text

    if not name.lower().endswith(".json") or not Path(name).is_file():
        return None
    text = read_text(Path(name), encoding)
    return (
        Timeline.from_json(parse_json(text, name), name) if re.search(rf'(?<!\\)"format":\s*"{FORMAT}"', text) else None
    )


def _of_timeline(timeline: "Timeline", a: str, b: str) -> tuple["Document", "Answer"]:
    from temporal_sp.reasoning.timeline.asking import ask_timeline, find_entry

    with usage():
        first, second = find_entry(timeline, a), find_entry(timeline, b)
    return timeline.document, ask_timeline(timeline, first, second)


def _of_document(
    source: "Source", a: str, b: str, explain: bool, given: dict[str, Any]
) -> tuple["Document", "Answer", list[dict[str, Any]]]:
    from temporal_sp.reasoning import questions

    document = source.load()
    unlinked = not document.links and not document.prediction
    model = named_model(given) if unlinked or explain else None
    if model and unlinked:
        from temporal_sp.model.questions import predicted_for

        log.info("%s has no links; predicting them with the model %s", source.name, model.name)
        # The features that --explain lists are those of the profiles for nearby pairs.
        profile = given["profile"] or (None if explain else model.timeline_profile)
        document = predicted_for(
            model, document, (a, b), profile=profile, date_order=given["date_order"], scheme=given["scheme"]
        )
    with usage():
        first, second = (questions.find(document, words).id for words in (a, b))
    answer = questions.ask(document, first, second)
    return document, answer, _explanations(model, document, answer, given["profile"]) if model and explain else []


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
