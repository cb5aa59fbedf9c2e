"""The spaCy component: `nlp.add_pipe("temporal_sp")`.

spaCy imports this module whenever it makes a pipeline, so the model's own modules load only when it is used.
"""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from temporal_sp.runtime.errors import InputError

if TYPE_CHECKING:
    from temporal_sp.document.records import Document
    from temporal_sp.model.model import Model

# The result is kept as plain JSON values, which is all that survives the trip between `nlp.pipe`'s processes.
_KEY = "temporal_sp"


def _document(doc: Doc) -> "Document | None":
    from temporal_sp.formats.json_document import from_json

    record = doc.user_data.get(_KEY)
    return record and from_json(record | {"text": doc.text}, "the spaCy Doc", "text")


def _part(name: str, doc: Doc) -> tuple[Any, ...]:
    return getattr(_document(doc), name, ())


def _register_extensions() -> None:
    Doc.set_extension("dct", default=None, force=True)
    Doc.set_extension("temporal", getter=_document, force=True)
    for name in ("events", "timexes", "links"):
        Doc.set_extension(name, getter=partial(_part, name), force=True)


class TemporalComponent:
    """Sets `doc._.events`, `doc._.timexes`, `doc._.links` and `doc._.temporal`, the whole `Document`.

    The entities are also in `doc.spans["events"]` and `doc.spans["timexes"]`. The creation time is `doc._.dct`, if set
    before the component runs, else the component's own `dct`.
    """

    def __init__(self, model: str, dct: str | None, options: dict[str, Any]) -> None:
        self._model_name, self._dct, self._options = model, dct, options
        _register_extensions()
        self._model.profile_named(options["profile"])

    @cached_property
    def _model(self) -> "Model":
        from temporal_sp.model.model import load

        return load(self._model_name)

    def __call__(self, doc: Doc) -> Doc:
        from temporal_sp.formats.json_document import to_json
        from temporal_sp.formats.text import from_text
        from temporal_sp.language.parsing import words_of

        if not Doc.has_extension("temporal"):
            _register_extensions()
        if len(doc) and not all(doc.has_annotation(name) for name in ("TAG", "DEP", "LEMMA")):
            raise InputError(
                "temporal_sp needs tags, lemmas and a parse: add it last to a pipeline such as en_core_web_sm"
            )
        text = from_text(doc.text, doc._.dct or self._dct, date_order=self._options["date_order"])
        # The pipeline has parsed the markup too, so here it can only be kept free of events.
        text = replace(text, blocks=tuple(replace(b, kind="code") if b.kind == "skip" else b for b in text.blocks))
        document = self._model.predict(text, words=words_of(doc), **self._options)
        doc.user_data[_KEY] = to_json(document) | {"text": None}
        doc._.dct = document.dct.value if document.dct else None
        doc.spans["events"] = [_span(doc, e.start, e.end, e.event_class, e.id) for e in document.events]
        doc.spans["timexes"] = [_span(doc, t.start, t.end, t.type, t.id) for t in document.timexes]
        return doc


def _span(doc: Doc, start: int, end: int, label: str, identifier: str) -> Any:
    return doc.char_span(start, end, label=label, span_id=identifier, alignment_mode="expand")


@Language.factory(
    "temporal_sp",
    default_config={"model": "default", "profile": None, "vague_threshold": None, "dct": None, "date_order": None},
    requires=["token.tag", "token.dep", "token.lemma"],
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    profile: str | None,
    vague_threshold: float | None,
    dct: str | None,
    date_order: str | None,
) -> TemporalComponent:
    return TemporalComponent(
        model, dct, {"profile": profile, "vague_threshold": vague_threshold, "date_order": date_order}
    )
