"""What the readers' tests share."""

import temporal_sp as tsp
from temporal_sp.language.prose import Prose


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tsp.read(folder / name, **options)


def prose(document):
    """The words that are parsed."""
    return " ".join(Prose.of(document).text.split())


def parts(document, kind):
    return [document.text[block.start : block.end].strip() for block in document.blocks if block.kind == kind]


def created(document):
    return document.dct and document.dct.value
