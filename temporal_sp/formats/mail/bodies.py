"""The body of a message as plain text, with quotations marked by `>`, whichever way it was sent."""

import re
from collections import defaultdict
from email.message import EmailMessage, MIMEPart

import webencodings

from temporal_sp.formats.html import Page, parse_html
from temporal_sp.formats.source import File
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import decode_text

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_DEEPEST_QUOTE = 100


def body_text(message: EmailMessage, file: File) -> str:
    texts = (_text(part, file) for kind in ("plain", "html") if (part := message.get_body((kind,))) is not None)
    text = next(filter(str.strip, texts), "")
    if message.get_content_type() in _ENCRYPTED or text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise InputError(f"{file.name}: is encrypted; save a decrypted copy from your mail program")
    return text


def _text(part: MIMEPart, file: File) -> str:
    data = part.get_payload(decode=True)
    # Mailers that say ASCII, or nothing, mostly send UTF-8.
    charset = part.get_content_charset("us-ascii")
    declared = None if charset == "us-ascii" else webencodings.lookup(charset)
    if not isinstance(data, bytes):
        return ""
    text = webencodings.decode(data, declared)[0] if declared else decode_text(data, file.name, file.options.encoding)
    text = re.sub(r"\r\n?", "\n", text)
    if part.get_content_subtype() == "html":
        return _typed(Page.of(parse_html(text, file.name)))
    if str(part.get_param("delsp", "")).lower() == "yes":
        return re.sub(r"(?<!^--) \n(?:>+ ?)?(?=[^\s>])", "", text, flags=re.MULTILINE)
    return text


def _typed(page: Page) -> str:
    """A page as someone would have typed it."""
    text = page.composer.text
    marks: dict[int, str] = defaultdict(str)
    for block in sorted(page.composer.blocks, key=lambda block: block.kind == "code"):
        opening, closing = {
            "heading": ("#" * block.level + " ", ""),
            "item": ("  " * (block.level - 1) + "- ", ""),
            "cell": ("| ", " "),
            "row": ("", "|"),
            "code": ("`", "`"),
            "skip": ("```\n", "\n```"),
        }.get(block.kind, ("", ""))
        marks[block.start] += opening
        marks[block.end] = closing + marks[block.end] if block.kind == "code" else marks[block.end] + closing
    steps: dict[int, int] = defaultdict(int)
    for start, end in page.quotes:
        steps[start] += 1
        steps[end] -= 1
    parts, done, depth = [], 0, 0
    for place in sorted({*marks, *steps, len(text)}):
        piece = text[done:place] + marks[place]
        parts.append(piece.replace("\n", "\n" + "> " * min(depth, _DEEPEST_QUOTE)))
        done, depth = place, depth + steps[place]
    return "".join(parts)
