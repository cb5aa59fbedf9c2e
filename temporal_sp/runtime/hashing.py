"""The hash that names a feature. Saved models hold its values, so it can never change."""

from zlib import crc32


def stable_hash(text: str) -> int:
    """32 bits, the same in every process."""
    return crc32(text.encode("utf-8", "replace"))
