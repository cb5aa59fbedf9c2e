"""Pretrained word vectors, cut to a size that a model file can carry."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from temporal_sp.language.pipeline import load_pipeline
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError

_PIPELINE = "en_core_web_md"
_MOST_ROWS = 30_000


@dataclass(frozen=True)
class Vectors:
    """Lower-case words, each with a row of `table`. Words may share a row. Row 0 is zero, for unknown words."""

    words: list[str]
    rows: Ints
    table: Floats

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.words, self.rows.tolist(), strict=True))


def _vectors(rows: dict[str, int], table: Floats) -> Vectors:
    padded = np.concatenate([np.zeros((1, table.shape[1])), table]).astype(np.float16)
    return Vectors(list(rows), np.array(list(rows.values()), dtype=np.int32) + 1, padded)


def spacy_vectors() -> Vectors:
    """Every lower-case word of en_core_web_md. They share 20,000 rows, and are in no order of frequency."""
    vocab = load_pipeline(_PIPELINE).vocab
    rows = {word: row for key, row in vocab.vectors.key2row.items() if (word := vocab.strings[key]) == word.lower()}
    return _vectors(rows, np.asarray(vocab.vectors.data))


def glove_vectors(path: Path, needed: Container[str]) -> Vectors:
    """The first words of a GloVe text file, which lists the commonest first, and those that are `needed`."""
    found: dict[str, Floats] = {}
    width = 0
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.rstrip().split(" ")
                # word2vec's text format starts with the table's shape.
                if not line.strip() or (number == 1 and len(fields) == 2 and all(map(str.isdigit, fields))):
                    continue
                width = width or len(fields) - 1
                # A few words of glove.840B hold spaces.
                word = " ".join(fields[: max(len(fields) - width, 1)]).lower()
                if word not in found and (len(found) < _MOST_ROWS or word in needed):
                    found[word] = _numbers(fields[1:][-width:], width, f"{path}, line {number}")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; give an unpacked GloVe file such as glove.6B.300d.txt") from error
    if not found:
        raise InputError(f"{path}: holds no word vectors")
    return _vectors({word: row for row, word in enumerate(found)}, np.stack(list(found.values())))


def _numbers(fields: list[str], width: int, place: str) -> Floats:
    try:
        vector = np.array(fields, dtype=np.float32)
    except ValueError:
        vector = np.zeros(0, dtype=np.float32)
    if not width or len(vector) != width or not (np.abs(vector) < np.finfo(np.float16).max).all():
        raise InputError(f"{place}: expected a word and {width or 'its'} numbers, separated by spaces, as in GloVe")
    return vector
