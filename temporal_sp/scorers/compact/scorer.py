"""The compact scorer: one pass of the encoder for all its heads, mixed with a sparse model where that has the head."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.graph.schemes import SCHEMES, START_POINT, Scheme, scheme_json, scheme_of
from temporal_sp.language.blas import one_thread
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.compact.encoder import Encoder
from temporal_sp.scorers.compact.heads import Heads, shapes
from temporal_sp.scorers.compact.judgments import Encoding, Judgments
from temporal_sp.scorers.compact.pieces import Pieces, Vocabulary
from temporal_sp.scorers.mix import Mix
from temporal_sp.scorers.scorer import NEVER_VAGUE, State
from temporal_sp.scorers.sparse.linear import SparseScorer

# Saved models hold this number. It changes with the marks of `pieces`, the facts of `surroundings` or the `heads`.
INPUT_VERSION = 1
# The head that is the shared outputs alone.
TIMELINE_HEAD = "timeline"


class WordEncoder(Protocol):
    def vectors(self, pieces: Pieces, cuts: Ints) -> Floats:
        """[words, width]."""


@dataclass(frozen=True, eq=False)
class CompactScorer:
    """`config` is the encoder's own, with its name and revision. The heads in `vague` have seen vague pairs.

    `far` names, for a head that learnt only from nearby pairs, another that answers for pairs further apart. One
    that never `attaches` was trained on without dates, and leaves them to the rules.
    """

    kind: ClassVar[str] = "compact"

    encoder: WordEncoder
    vocabulary: Vocabulary
    weights: Mapping[str, Floats]
    config: Mapping[str, Any]
    schemes: Mapping[str, Scheme]
    vague: tuple[str, ...] = ()
    sparse: SparseScorer | None = None
    mixes: Mapping[str, Mix] = field(default_factory=dict)
    far: Mapping[str, str] = field(default_factory=dict)
    attaches: bool = True
    # The last text's pass, which finding its events and ordering them share.
    _last: list[tuple[Words, object, Encoding]] = field(default_factory=list, init=False, repr=False)

    def encoding(self, document: Document, words: Words) -> Encoding:
        inputs = document.timexes, document.dct, document.blocks
        for known, known_inputs, encoding in self._last[:]:
            if known is words and known_inputs == inputs:
                return encoding
        pieces = Pieces.of(document, words, self.vocabulary)
        vectors = self.encoder.vectors(pieces, cuts := pieces.cuts())
        with one_thread():
            encoding = Encoding(pieces, cuts, vectors, Heads(self.weights).of_words(vectors))
        self._last[:] = [(words, inputs, encoding)]
        return encoding

    def judgments(self, parsed: Parsed) -> Judgments:
        """Use it inside `one_thread`, so that no result depends on the number of workers."""
        return Judgments(Heads(self.weights), self.encoding(parsed.document, parsed.words), parsed)

    def attachments(self, parsed: Parsed) -> dict[str, list[tuple[str, float]]] | None:
        with one_thread():
            return self.judgments(parsed).attachments() if self.attaches else None

    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        with one_thread():
            judgments = self.judgments(parsed)
            if head == TIMELINE_HEAD:
                # The labels of the starts come first. The others nest in them, and are left to the profile's own path.
                scores = np.full((len(pairs), len(SCHEMES[head].labels)), NEVER_VAGUE)
                scores[:, : START_POINT.vague] = judgments.label_scores(pairs, None, START_POINT)[:, :-1]
                return scores
            scores = self._scores(judgments, parsed, pairs, head)
            sentences = parsed.sentences[pairs]
            if (
                head in self.far
                and (far := (np.abs(np.diff(sentences))[:, 0] > 1) & (sentences >= 0).all(axis=1)).any()
            ):
                scores[far] = self._scores(judgments, parsed, pairs[far], self.far[head])
            return scores

    def _scores(self, judgments: Judgments, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        scores = judgments.label_scores(pairs, head, self.schemes[head])
        if head not in self.vague:
            scores[:, -1] = NEVER_VAGUE
        return (
            self.mixes[head].of(scores, self.sparse.scores(parsed, pairs, head))
            if self.sparse and head in self.mixes
            else scores
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, self.state()

    def state(self) -> State:
        settings = {
            "input_version": INPUT_VERSION,
            "config": self.config,
            "schemes": [(head, scheme_json(scheme)) for head, scheme in self.schemes.items()],
            "vague": self.vague,
            "mixes": self.mixes,
            "far": self.far,
            "attaches": self.attaches,
        }
        # By number, because a head's name need not be fit for a file's.
        arrays = {
            f"head{n}": self.weights[name] for n, name in enumerate(shapes(self.config["hidden_size"], self.schemes))
        }
        arrays |= self._encoder_arrays()
        sparse, weights = self.sparse.state() if self.sparse else (None, {})
        return settings | {"sparse": sparse}, arrays | weights

    def _encoder_arrays(self) -> dict[str, np.ndarray]:
        assert isinstance(self.encoder, Encoder)
        return {"graph": _bytes(self.encoder.graph), "tokenizer": _bytes(self.vocabulary.description.encode())}

    @staticmethod
    def _encoder_of(config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> tuple[WordEncoder, Vocabulary]:
        return Encoder(arrays["graph"].tobytes()), Vocabulary(arrays["tokenizer"].tobytes().decode())

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        if settings["input_version"] != INPUT_VERSION:
            raise ValueError(f"its encoder's inputs are of version {settings['input_version']}; upgrade temporal_sp")
        schemes = {head: scheme_of(scheme) for head, scheme in settings["schemes"]}
        wanted = shapes(settings["config"]["hidden_size"], schemes)
        weights = {name: arrays[f"head{number}"] for number, name in enumerate(wanted)}
        if {name: weight.shape for name, weight in weights.items()} != wanted:
            raise ValueError("its heads do not fit its encoder")
        return cls(
            *cls._encoder_of(settings["config"], arrays),
            weights,
            settings["config"],
            schemes,
            tuple(settings["vague"]),
            settings["sparse"] and SparseScorer.from_state(settings["sparse"], arrays),
            {head: Mix(*mix) for head, mix in settings["mixes"].items()},
            settings["far"],
            settings.get("attaches", True),
        )


def _bytes(data: bytes) -> np.ndarray:
    return np.frombuffer(data, dtype=np.uint8)
