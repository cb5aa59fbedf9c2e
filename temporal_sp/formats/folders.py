"""Which files of a folder are documents, and what their outputs are called."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from temporal_sp.formats.companions import anafora_name, is_configuration, text_beside
from temporal_sp.formats.own_outputs import is_own_output
from temporal_sp.formats.registry import FORMATS, readable
from temporal_sp.formats.source import ReadOptions
from temporal_sp.runtime.errors import InputError

_MOST_NAMED = 8
_ANNOTATIONS = (".ann", ".xmi")


def folder_suffixes(include: Sequence[str] = (), only: str | None = None, texts_first: bool = False) -> list[str]:
    """The suffixes that are read in a folder: the usual ones, and then those of the formats that are asked for."""
    if only:
        return list(FORMATS[only].suffixes)
    formats = {name: FORMATS[name] for name in readable()}
    suffixes = [suffix for known in formats.values() if not known.optional for suffix in known.suffixes]
    suffixes = [suffix for suffix in suffixes if not (texts_first and suffix in _ANNOTATIONS)]
    for word in include:
        asked = [known for name, known in formats.items() if word in ("all", name) or f".{word}" in known.suffixes]
        if not asked:
            choices = ", ".join(
                known.suffixes[0][1:] for known in formats.values() if known.optional and known.suffixes
            )
            raise InputError(f"--include {word}: no such format is read; choose from {choices} or all")
        suffixes += [suffix for known in asked for suffix in known.suffixes]
    return list(dict.fromkeys(suffixes))


def included(written: str | None) -> tuple[str, ...]:
    """`ReadOptions.include` from a list such as "md,pdf"."""
    words = tuple(word.lstrip("*.") for word in (written or "").lower().replace(",", " ").split())
    if words:
        folder_suffixes(words)
    return words


@dataclass
class Listing:
    """What is under a folder, in a fixed order and without what is hidden. `others` counts files by their suffix."""

    files: list[Path] = field(default_factory=list)
    others: Counter[str] = field(default_factory=Counter)
    timelines: int = 0
    unreadable: list[tuple[Path, str]] = field(default_factory=list)

    @classmethod
    def of(cls, folder: Path, options: ReadOptions = ReadOptions()) -> "Listing":
        listing, seen = cls(), set()
        suffixes = set(folder_suffixes(options.include, options.format, options.texts_first))

        def failed(error: OSError) -> None:
            listing.unreadable.append((Path(error.filename), str(error.strerror)))

        for parent, folders, names in os.walk(folder, onerror=failed, followlinks=True):
            # A link may lead back to a folder that has been read.
            if (real := os.path.realpath(parent)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            # Word keeps a lock, ~$NAME, beside a file that is open.
            paths = [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
            texts = {text_beside(path) for path in paths if path.suffix.lower() in suffixes}
            for path in (path for path in paths if path not in texts and not is_configuration(path)):
                if "all" in options.include and os.path.isfile(path) and is_own_output(path):  # noqa: PTH113
                    listing.timelines += 1
                elif path.suffix.lower() in suffixes:
                    listing.files.append(path)
                else:
                    listing.others[path.suffix.lower()] += 1
        return listing

    @property
    def passed_over(self) -> str:
        """How many files are not read, and why."""
        known, reasons = folder_suffixes(["all"]), []
        wanted = [suffix for suffix in sorted(self.others) if suffix in known]
        unknown = [suffix for suffix, _ in self.others.most_common() if suffix not in known]
        if wanted:
            reasons.append(f"{self._counts(wanted)} (add --include {','.join(suffix[1:] for suffix in wanted)})")
        if unknown:
            reasons.append(f"{self._counts(unknown)} (not a format that is read)")
        if self.timelines:
            reasons.append(f"{self.timelines:,} that `tsp timeline` or its page wrote")
        total = self.others.total() + self.timelines
        return f"passed over {total:,} file{'s' * (total > 1)}: {'; '.join(reasons)}" if total else ""

    def _counts(self, suffixes: list[str]) -> str:
        counts = (f"{self.others[suffix]:,} {suffix or 'without a suffix'}" for suffix in suffixes[:_MOST_NAMED])
        return ", ".join(counts) + ", ..." * (len(suffixes) > _MOST_NAMED)


def output_stems(paths: Sequence[PurePath]) -> list[PurePath]:
    """Each path without its suffix. Of `a.txt` and `a.pdf`, the one whose format is optional, or later, keeps it."""
    ranks = {suffix: rank for rank, suffix in enumerate(folder_suffixes(["all"]))}
    usual = len(folder_suffixes())
    places = [(str(path.with_suffix("")).lower(), ranks.get(path.suffix.lower(), 0)) for path in paths]
    first = dict(sorted(places, reverse=True))
    stems = [
        path if rank >= usual and rank > first[stem] else path.with_suffix("")
        for path, (stem, rank) in zip(paths, places, strict=True)
    ]
    short = [_anafora_stem(path) or stem for path, stem in zip(paths, stems, strict=True)]
    counts = Counter(short)
    return [brief if counts[brief] == 1 else stem for brief, stem in zip(short, stems, strict=True)]


def _anafora_stem(path: PurePath) -> PurePath | None:
    """Anafora gives each document a folder, and each annotator a file in it."""
    name = anafora_name(path.name)
    return (path.parent if path.parent.name == name else path.with_name(name)) if name else None
