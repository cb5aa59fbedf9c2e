"""Files that we know by their first bytes, and do not read."""

import re

from temporal_sp.runtime.errors import InputError

_OFFICE = rb"\xd0\xcf\x11\xe0"
_KINDS = {
    _OFFICE + b".*" + "EncryptedPackage".encode("utf-16-le"): "is encrypted; save a copy without its password",
    _OFFICE: "an old Office file or an Outlook message, which is not read; save it as .docx, PDF or .eml",
    rb"\{\\rtf": "an RTF file, which is not read; save it as .docx or plain text",
    rb"PK\x03\x04.{26}mimetype": "an OpenDocument or EPUB file, which is not read; save it as .docx or PDF",
    rb"PK\x03\x04(?!.*word/document).*(xl/workbook|ppt/presentation)": "a workbook or slides; save it as PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture, which has no text; run OCR on it first",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": "an archive; unpack it first",
}


def require_readable(data: bytes, name: str, format: str) -> None:
    """`format` is the one that the file is about to be read as."""
    for opening, cause in _KINDS.items():
        if re.match(opening, data, re.DOTALL):
            raise InputError(f"{name}: {cause}")
    if format != "word" and data.startswith(b"PK\x03\x04"):
        raise InputError(f"{name}: an archive; unpack it first")
