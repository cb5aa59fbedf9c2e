"""Training the sparse scorer: features extracted once, the perceptron, and the learnt vague score."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.problem import Problem
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.scorer import NEVER_VAGUE
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import Head, SparseScorer, rounded
from temporal_sp.scorers.sparse.matrix import Features, Index, vocabulary_of
from temporal_sp.scorers.sparse.templates import GROUPS
from temporal_sp.training.examples import Gold, gold_pairs
from temporal_sp.training.logistic import fit_logistic
from temporal_sp.training.perceptron import Example, Perceptron, Recipe

log = logging.getLogger(__name__)

# Inverse strength of the L2 penalty on the vague score.
VAGUE_C = 0.05


@dataclass(frozen=True)
class Labelled:
    """A training document reduced to what the learner needs, which is far smaller than its parse.

    `prior` has the definite labels' scores under the weights that training starts from, if they are not 0.
    """

    head: str
    scheme: Scheme
    gold: Gold
    features: Features
    prior: Floats | None = None


@dataclass(frozen=True)
class Epoch:
    """A report from training. `scorer` builds the model as it stands, without a vague score."""

    number: int
    total: int
    error_rate: float
    scorer: Callable[[], SparseScorer]


def extractor_for(recipe: Recipe) -> Extractor:
    return Extractor.of_groups(GROUPS if recipe.groups is None else recipe.groups)


def labelled(parsed: Parsed, head: str, scheme: Scheme, recipe: Recipe, extractor: Extractor) -> Labelled:
    gold = gold_pairs(parsed, scheme, far=recipe.far, close=recipe.close)
    return Labelled(head, scheme, gold, extractor.extract(parsed, gold.pairs))


def train_sparse(
    documents: Sequence[Labelled],
    recipe: Recipe,
    seed: int = 0,
    on_epoch: Callable[[Epoch], None] | None = None,
    extractor: Extractor | None = None,
) -> SparseScorer:
    """A head with few documents sees them several times an epoch, so that each head gets the passes that suit it."""
    if not any((document.gold.labels != document.scheme.vague).any() for document in documents):
        raise InputError("the training documents hold no definite link to learn from; they need TLINKs or a pair list")
    extractor = extractor or extractor_for(recipe)
    schemes = {document.head: document.scheme for document in documents}
    vocabulary = vocabulary_of((document.features for document in documents), recipe.min_count)
    index = Index(vocabulary)
    by_head = [[document for document in documents if document.head == head] for head in schemes]
    examples = [[_example(n, document, index, recipe) for document in part] for n, part in enumerate(by_head)]
    passes = [recipe.epochs or int(np.clip(round(70 / len(part) ** 0.5), 6, 15)) for part in by_head]
    epochs = min(passes)
    schedule = [e for part, n in zip(examples, passes, strict=True) for e in part * round(n / epochs) if len(e.gold)]
    perceptron = Perceptron(len(vocabulary), list(schemes.values()), recipe)

    def scorer(vague: Sequence[tuple[Floats, float]] = ()) -> SparseScorer:
        heads = {}
        for number, (name, scheme) in enumerate(schemes.items()):
            weights, bias = vague[number] if vague else (np.zeros(len(vocabulary)), NEVER_VAGUE)
            definite = perceptron.weights(number)
            heads[name] = Head(scheme, rounded(np.column_stack([definite, weights])), bias)
        used = np.any([head.weights.any(axis=1) for head in heads.values()], axis=0)
        used[0] = True
        heads = {name: Head(head.scheme, head.weights[used], head.vague_bias) for name, head in heads.items()}
        return SparseScorer(extractor, vocabulary[used], heads)

    random = np.random.default_rng(seed)
    for epoch in range(1, epochs + 1):
        wrong = sum(perceptron.learn(schedule[position]) for position in random.permutation(len(schedule)))
        if on_epoch:
            on_epoch(Epoch(epoch, epochs, wrong / sum(len(example.gold) for example in schedule), scorer))
    return scorer([_vague_score(part, index) for part in by_head] if recipe.learn_vague else ())


def widened(head: Head, own: Ints, vocabulary: Ints) -> Head:
    """The head on a vocabulary that holds its `own`."""
    weights = np.zeros((len(vocabulary), head.weights.shape[1]), dtype=np.float32)
    weights[np.searchsorted(vocabulary, own)] = head.weights
    return replace(head, weights=weights)


def _example(head: int, document: Labelled, index: Index, recipe: Recipe) -> Example:
    gold, features = document.gold, document.features
    definite = np.flatnonzero(gold.labels != document.scheme.vague)
    problem = Problem(gold.pairs[definite], document.scheme, paper=recipe.paper)
    matrix = features.matrix(index)[definite]
    example = Example.of(
        head, matrix, features.flipped[definite], gold.labels[definite], problem, gold.stated[definite]
    )
    return example if document.prior is None else replace(example, prior=document.prior[definite])


def _vague_score(documents: Sequence[Labelled], index: Index) -> tuple[Floats, float]:
    """Logistic regression of vague against definite, on the pairs that annotators labelled.

    A pair with no link teaches nothing here: most were never looked at.
    """
    weights = np.zeros(index.size)
    vague = np.concatenate([document.gold.stated_vague[document.gold.stated] for document in documents])
    if vague.all() or not vague.any():
        return weights, NEVER_VAGUE
    matrix = vstack([part.features.matrix(index)[np.flatnonzero(part.gold.stated)] for part in documents]).tocsr()
    seen = np.unique(matrix.indices)
    weights[seen], bias = fit_logistic(matrix[:, seen], vague, VAGUE_C)
    return weights, bias
