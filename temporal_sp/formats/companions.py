"""Files that belong to an annotation tool's documents and are none themselves: their texts, and configuration."""

import re
from pathlib import Path

from temporal_sp.formats.source import File
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_text

_ANAFORA = re.compile(r"(.+)\.[^.]+\.[^.]+\.(?:completed|inprogress)\.xml", re.IGNORECASE)
_CONFIGURATION = re.compile(
    r"(annotation|visual|tools|kb_shortcuts)\.conf|(typesystem|label-studio)\.xml", re.IGNORECASE
)


def anafora_name(name: str) -> str | None:
    """The document's name in that of one of Anafora's files."""
    return found[1] if (found := _ANAFORA.fullmatch(name)) else None


def is_configuration(path: Path) -> bool:
    return bool(_CONFIGURATION.fullmatch(path.name))


def text_beside(path: Path) -> Path | None:
    """The text that a file of annotations is about, if it is there."""
    if path.suffix.lower() == ".ann":
        names = [f"{path.stem}.txt", f"{path.stem}.TXT"]
    else:
        names = [name, f"{name}.txt"] if (name := anafora_name(path.name)) else []
    return next((path.with_name(name) for name in names if path.with_name(name).is_file()), None)


def annotated_text(file: File, expected: str) -> str:
    if not (path := file.path and text_beside(file.path)):
        raise InputError(f"{file.name}: holds annotations but not their text; put that beside it as {expected}")
    return read_text(path, file.options.encoding)


def versions(text: str) -> list[str]:
    """What the text may have been when it was annotated: Git and editors change line ends, and some count a mark."""
    plain = text.replace("\r\n", "\n")
    return list(dict.fromkeys((text, plain, plain.replace("\n", "\r\n"), f"\ufeff{text}")))
