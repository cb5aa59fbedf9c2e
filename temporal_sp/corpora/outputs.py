"""Reading gold and a system's output so that each answer has the id of its gold document."""

from dataclasses import replace
from pathlib import Path

from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.document.records import Document
from temporal_sp.formats.folders import Listing
from temporal_sp.formats.pair_list import read_pair_list
from temporal_sp.formats.source import ReadOptions
from temporal_sp.runtime.errors import InputError

_LIST_SUFFIXES = (".tsv", ".csv", ".txt")


def is_pair_list(name: str) -> bool:
    """Plain text has nothing to score, so here a .txt file is a pair list, as the published ones are."""
    return Path(name).is_file() and Path(name).suffix.lower() in _LIST_SUFFIXES


def holds_pair_lists(name: str) -> bool:
    folder = Path(name)
    return is_pair_list(name) or (folder.is_dir() and not Listing.of(folder).files and any(folder.rglob("*.tsv")))


def read_gold(name: str, system: str, pairs: Path | None, options: ReadOptions) -> dict[str, Document]:
    """Gold by the place of its file. A pair list has no text of its own, so alone it is laid over the system's."""
    if is_pair_list(name):
        if holds_pair_lists(system):
            raise InputError("two pair lists need their documents: give those as GOLD, and the gold list as --pairs")
        name, pairs = system, Path(name)
    documents = documents_by_place(name, options)
    if pairs:
        rows = read_pair_list(pairs, options.encoding, options.scheme)
        labelled = {place: rows.label(document, Path(place).name) for place, document in documents.items()}
        documents = {
            place: replace(document, prediction=None) for place, document in labelled.items() if document.links
        }
        rows.warn_of_unused(
            [*(document.id for document in labelled.values()), *(Path(place).name for place in labelled)]
        )
        if name == system and (absent := len(rows.rows) - len(documents)):
            raise InputError(f"{pairs}: {absent} of its documents are not in {system}; give the gold documents too")
    # Files of one name in several folders have the same id unless they hold a DOCID.
    if len({document.id for document in documents.values()}) < len(documents):
        return {place: replace(document, id=place) for place, document in documents.items()}
    return documents


def read_answers(name: str, gold: dict[str, Document], options: ReadOptions) -> list[Document]:
    """An answer belongs to the gold file of the same name, as in TempEval-3, or else of the same id."""
    if holds_pair_lists(name):
        return _listed_answers(Path(name), gold, options)
    found = documents_by_place(name, options)
    by_id = {document.id: document for document in found.values()}
    if len(gold) == len(found) == 1 and Path(name).is_file():
        found = dict(zip(gold, found.values(), strict=True))
    answers = ((truth, found.get(place) or by_id.get(truth.id)) for place, truth in gold.items())
    return [replace(answer, id=truth.id) for truth, answer in answers if answer]


def _listed_answers(path: Path, gold: dict[str, Document], options: ReadOptions) -> list[Document]:
    """A list has no spans to match by, so it must use gold's ids."""
    files = {file.relative_to(path).with_suffix("").as_posix(): file for file in sorted(path.rglob("*.tsv"))}
    lists = {
        place: read_pair_list(file, options.encoding, options.scheme)
        for place, file in (files or {"": path}).items()
        if file.stat().st_size
    }
    answers = []
    for place, truth in gold.items():
        name = Path(place).name
        candidates = [lists[place]] if place in lists else lists.values()
        if rows := next((rows for rows in candidates if rows.rows_for(truth.id, name)), None):
            if unknown := rows.unknown_ids(truth, name):
                raise InputError(
                    f"{rows.name}: names {unknown[0]}, which gold's {truth.id} lacks; "
                    "score output from raw text as TimeML or JSON, which are matched by span"
                )
            answers.append(rows.label(truth, name))
    return answers


def documents_by_place(name: str, options: ReadOptions) -> dict[str, Document]:
    documents: dict[str, Document] = {}
    for source in corpus_sources(name, options):
        document, place = source.load(), source.stem.as_posix()
        if place not in documents or not documents[place].nodes:
            documents[place] = document
        elif document.nodes:
            raise InputError(f"{source.name}: another annotated document in {name} has the same name; keep one")
    if not any(d.nodes or d.dangling or d.markup or d.prediction for d in documents.values()):
        raise InputError(f"{name}: holds only plain text, with nothing to score; give TimeML, JSON or a pair list")
    return documents
