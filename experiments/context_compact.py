"""The memory over the pairs of the shipped compact model, on nearby pairs and on distant ones.

python -m experiments.context_compact

That model has trained on these corpora's train splits, so only its outputs on dev are held out.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch

import temporal_sp as tsp
from experiments.context_lab import NO_MEMORY, PAGE, change, likeliest, mean_f1, score_of, text_order
from experiments.lab import documents
from experiments.tables import publish, table
from temporal_sp.graph.schemes import INTERVAL, scheme_json
from temporal_sp.inference.profile import Profile
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.neural.gcl import ContextNetwork
from temporal_sp.scorers.neural.pairwise import Encoded, NetworkHead, Shape, double_check
from temporal_sp.scorers.neural.sequences import narrative_order, with_flips
from temporal_sp.scorers.neural.tensors import predicting, tensor
from temporal_sp.training.neural.gcl_training import ContextSettings, Lesson, fit_context
from temporal_sp.training.neural.pairwise_training import PairwiseSettings
from temporal_sp.training.neural.supervision import log_probabilities, targets_of

CORPORA = {"tbdense": "dense-labels", "tdd-man": "tdd-man"}
# Dev is a fifth of the size, so smaller batches give it about as many steps.
STAGES = {
    "with memory, on training outputs": ("train", ContextSettings()),
    "with two more layers, on dev outputs": ("dev", replace(NO_MEMORY, batch=2)),
    "with memory, on dev outputs": ("dev", ContextSettings(batch=2)),
}


@dataclass(frozen=True)
class OverCompact:
    """The memory's keys are the encoder's vectors of the two nodes, and its input is the label probabilities."""

    below: CompactScorer
    profile: Profile
    network: ContextNetwork | None = None

    def encoded(self, parsed: Parsed, pairs: Ints) -> Encoded:
        numbers, flips = with_flips(flippable(parsed, pairs))
        scores = self.below.scores(parsed, pairs, self.profile.head)
        scores[:, :-1] /= self.profile.temperature
        logs = log_probabilities(torch.from_numpy(scores)).numpy()[numbers]
        logits = tensor(np.where(flips[:, None], logs[:, INTERVAL.converse], logs)).float()
        words = self.below.encoding(parsed.document, parsed.words).vectors
        nodes = np.where(parsed.main_tokens[:, None] < 0, 0, words[parsed.main_tokens])
        ends = np.where(flips[:, None], pairs[numbers, ::-1], pairs[numbers])
        return Encoded(tensor(nodes[ends]).float(), logits, logits)

    def lesson(self, parsed: Parsed) -> Lesson:
        pairs, labels, stated = targets_of(parsed, INTERVAL)
        order = narrative_order(pairs, flippable(parsed, pairs))
        order = order[stated[order]]
        numbers, flips = with_flips(flippable(parsed, pairs[order]))
        labels = labels[order][numbers]
        return Lesson(self.encoded(parsed, pairs[order]), tensor(np.where(flips, INTERVAL.converse[labels], labels)))

    def trained(self, corpus: str, settings: ContextSettings) -> "OverCompact":
        head = NetworkHead(self.profile.head, scheme_json(INTERVAL), self.profile.head in self.below.vague)
        shape = Shape([head], [], [], self.below.config["hidden_size"], PairwiseSettings.hidden)
        lessons = [self.lesson(parsed) for parsed in documents(corpus) if parsed.document.links]
        return replace(self, network=fit_context(shape, {head.name: lessons}, settings, 0))

    @predicting()
    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        order = narrative_order(pairs, flippable(parsed, pairs))
        chunk = Encoded(*(field[None] for field in self.encoded(parsed, pairs[order])))
        logits = self.network(chunk, head) if self.network else chunk.logits
        return double_check(logits[0], flippable(parsed, pairs[order]), INTERVAL, both_ways=True)[np.argsort(order)]


def flippable(parsed: Parsed, pairs: Ints) -> np.ndarray:
    return parsed.sentences[pairs[:, 1]] >= 0


def main() -> None:
    model, columns = tsp.load("default"), []
    for name, profile in CORPORA.items():
        plain, gold = OverCompact(model.scorer, model.profiles[profile]), documents(f"{name}:test")
        scorers = [plain, *(plain.trained(f"{name}:{split}", settings) for split, settings in STAGES.values())]
        first, *others = ([score_of(gold, [likeliest(s, p, plain.profile.head) for p in gold])] for s in scorers)
        by_text = [score_of(gold, list(map(text_order, gold)))]
        columns.append(list(map(mean_f1, (first, *others, by_text))))
        columns.append(["", *(change(other, first) for other in others), ""])
    header = ["scorer", *(cell for name in CORPORA for cell in (f"`{name}:test`", "change"))]
    publish("compact", table(header, zip(["`default`", *STAGES, "the order of the text"], *columns, strict=True)), PAGE)


if __name__ == "__main__":
    main()
