"""Unlabelled documents made ready for CoDL: parsed once, scored, and labelled under the constraints."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.graph.schemes import START_POINT, scheme_of
from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.model.model import Model
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.scorers.compact.scorer import TIMELINE_HEAD, CompactScorer
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.codl import Unlabelled, closed_labels
from temporal_sp.training.new_features import Lesson

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Teacher:
    """With `timeline`, its scores also count the order of starts by that head, which has learnt more genres."""

    scorer: Scorer
    profile: Profile
    timeline: bool

    @classmethod
    def of(cls, model: Model, name: str, student: Profile, timeline: bool) -> "Teacher":
        profile = model.profile_named(name if name in model.profiles else None, scheme_of(student.scheme))[1]
        if profile.scheme != student.scheme:
            raise InputError(
                f"the teacher gives {profile.scheme} labels, and the profile {name} needs {student.scheme}"
            )
        able = isinstance(model.scorer, CompactScorer) and bool(model.timeline_profile)
        return cls(model.scorer, profile, timeline and able)

    def with_starts(self, scores: Floats, parsed: Parsed, pairs: Ints) -> Floats:
        """Each label gains the log of the mean probability of the orders of starts that it allows."""
        if not self.timeline:
            return scores
        starts = np.exp(self.scorer.scores(parsed, pairs, TIMELINE_HEAD)[:, : START_POINT.vague])
        allowed = START_POINT.allen[:-1] @ scheme_of(self.profile.scheme).allen[:-1].T
        return scores + np.pad(np.log(starts @ (allowed / allowed.sum(axis=0))), ((0, 0), (0, 1)))


@dataclass(frozen=True)
class Preparer:
    """All that needs a document's parse. It gives None for one that fails or has no pairs."""

    annotator: Annotator
    student: Scorer
    profile: Profile
    extractor: Extractor
    teacher: Teacher

    def __call__(self, text: tuple[Document, Words | None]) -> tuple[Unlabelled, Lesson] | None:
        document, words = text
        result = attempt(lambda bare: self._prepared(bare, words), replace(document, links=(), pairs=None))
        if isinstance(result, Failure):
            log.warning("%s; it is skipped", result.message(document.id))
            return None
        return result

    def _prepared(self, document: Document, words: Words | None) -> tuple[Unlabelled, Lesson] | None:
        parsed = self.annotator(document, words)
        if len(parsed.document.nodes) < 2 or not len(parsed.words):
            return None
        unlabelled, teacher, head = Unlabelled.of(parsed, self.profile, self.extractor), self.teacher, self.profile.head
        if not len(pairs := unlabelled.task.pairs):
            return None
        if isinstance(self.student, SparseScorer):
            scores = self.student.score_features(unlabelled.features, head)
        else:
            scores = self.student.scores(parsed, pairs, head)
        itself = teacher.scorer is self.student and teacher.profile.head == head
        theirs = scores if itself else teacher.scorer.scores(parsed, pairs, teacher.profile.head)
        labels = closed_labels(unlabelled.fresh_task(), teacher.with_starts(theirs, parsed, pairs), teacher.profile)
        return unlabelled, Lesson(unlabelled.features, scores, labels)
