"""The source of hits, as it may be shown: masked, printable, and within a budget."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from findfn.base.logs import printable
from findfn.index.hit import Hit
from findfn.index.sources import indexed_bytes
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import word_term
from findfn.index.storage.view import View
from findfn.parsing.unit import Position
from findfn.parsing.words import content_words, split_words

_CUT = "…"
# How much of a unit is read for the query's words.
_MOST_ROWS_READ, _MOST_COLUMNS_READ = 500, 10_000
# How much may stand beside a unit on its lines. More is a long line that it shares with others.
_MOST_BESIDE = 120


class Budget(NamedTuple):
    # How many lines that are not blank. With None: any number, and the blank ones too.
    lines: int | None = 5
    characters: int = 2000
    # A longer line is cut.
    width: int = 200


BEST_LINES = Budget()


class Line(NamedTuple):
    # Zero-based. In a notebook, it counts within the cell.
    number: int
    # Tabs are the only control characters.
    text: str
    # Where the query's words start and end in `text`.
    marks: list[tuple[int, int]]


@dataclass(frozen=True)
class Excerpt:
    # In order, with gaps where the unit did not fit.
    lines: list[Line]
    # The numbers of all the unit's lines, and of the one that matches best.
    rows: range
    best: int
    # Whether nothing but blank lines was left out.
    is_whole: bool
    # The first sentence of its doc, unless the lines hold it, as they do a doc string.
    summary: str
    # All the unit's lines, for a highlighter to read. They are not printable.
    context: Sequence[str]


class Excerpts:
    """For the hits of one answer. Each file is read once."""

    def __init__(self, view: View, buffers: Mapping[str, str], query: str) -> None:
        self._view, self._buffers = view, buffers
        self._terms = set(map(word_term, content_words(query)))
        self._read = cache(self._read_file)

    def of(self, hit: Hit, budget: Budget = BEST_LINES) -> Excerpt | None:
        """None if the file has changed since the hit was found, or cannot be read."""
        if not (lines := self._read(hit.file, hit.digest)):
            return None
        source, first, name = _source(lines, hit.unit)
        best = self._best_row(hit, source, name)
        rows = [row for row, text in enumerate(source) if not budget.lines or text.strip()]
        # The best line and the name, then the lines around the best, with more after than before.
        rows.sort(key=lambda row: (row not in (name, best), max(row - best, 2 * (best - row))))
        shown, left, width = [], budget.characters, min(budget.width, budget.characters)
        for row in rows[: budget.lines]:
            text = source[row]
            if len(text) > width:
                is_signature = row == name and hit.unit.kind in ("method", "type")
                start = self._best_start(text, width) if row == best and not is_signature else 0
                text = _cut(text, start, width)
            if (left := left - len(text) - 1) < -1:
                break
            text = "\t".join(map(printable, text.split("\t")))
            shown.append(Line(first + row, text, list(_marks(text, self._terms))))
        is_whole = len(shown) == len(rows) and all(
            len(line.text) == len(source[line.number - first]) for line in shown
        )
        numbers = range(first, first + len(source))
        summary = _unshown(hit.unit.summary, shown)
        return Excerpt(sorted(shown), numbers, first + best, is_whole, summary, source)

    def _best_row(self, hit: Hit, source: list[str], name: int) -> int:
        """A search names no line of a short method, so there the query's words are counted."""
        if hit.match_line is not None:
            return min(hit.match_line - hit.unit.range.start.line, len(source) - 1)
        counts = [len(self._terms_in(text)) for text in source[:_MOST_ROWS_READ]]
        return counts.index(max(counts)) if any(counts[name + 1 :]) else name

    def _terms_in(self, text: str) -> set[int]:
        return self._terms.intersection(map(word_term, content_words(text[:_MOST_COLUMNS_READ])))

    def _best_start(self, text: str, width: int) -> int:
        """Of the stretch of a long line that has most of the query's words."""
        starts = range(0, min(len(text), _MOST_COLUMNS_READ), width // 2 + 1)
        return max(starts, key=lambda at: len(self._terms_in(text[at : at + width - 2])))

    def _read_file(self, file: str, digest: bytes) -> list[str]:
        """Its lines, if it still has those bytes."""
        # Imported here to keep the parsers out of start-up.
        from findfn.parsing.files import readable_text

        entry = self._view.file(file)
        if not entry or entry.version.digest != digest:
            return []
        data = indexed_bytes(entry, self._buffers)
        path = PurePosixPath(entry.version.path)
        return [] if data is None else readable_text(path, data).split("\n")


def _source(lines: list[str], unit: Details) -> tuple[list[str], int, int]:
    """The unit's lines, the number of the first, and which of them has the name."""
    (start, end), name = unit.range, unit.name_range.start
    before = lines[start.line][: start.utf32]
    if unit.cell:
        # A cell's lines are whole lines, and this one starts where its indentation does.
        indent = before[len(before.rstrip(" ")) :]
        row = _in_cell(lines, start, name).count("\n")
        return (indent + _in_cell(lines, start, end)).split("\n"), unit.cell[1] - row, row
    source = lines[start.line : end.line + 1]
    if len(source[-1]) - end.utf32 > _MOST_BESIDE:
        source[-1] = source[-1][: end.utf32] + _CUT
    if len(before.lstrip()) > _MOST_BESIDE:
        source[0] = _CUT + source[0][start.utf32 :]
    return source, start.line, name.line - start.line


def _in_cell(lines: list[str], start: Position, end: Position) -> str:
    """Between two places of a notebook. Each lies inside one of the JSON strings of a cell."""
    raw = lines[start.line : end.line + 1] or [""]
    raw[-1] = raw[-1][: end.utf32]
    raw[0] = raw[0][start.utf32 :]
    text = "".join(json.loads('["{}"]'.format("\n".join(raw)), strict=False))
    # JSON can hold half of a surrogate pair.
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _unshown(summary: str, lines: list[Line]) -> str:
    """Compared by its first words, as a summary has lost its markup and its line breaks."""
    words = set(content_words(" ".join(line.text for line in lines)))
    is_shown = words.issuperset(content_words(summary)[:8])
    return "" if is_shown else printable(summary.replace("\t", " "))


def _cut(text: str, start: int, width: int) -> str:
    text = _CUT * bool(start) + text[start : start + width + 1]
    return text if len(text) <= width else text[: width - 1] + _CUT


def _marks(text: str, terms: Set[int]) -> Iterator[tuple[int, int]]:
    lowered, end = text.lower(), 0
    for word in split_words(text) if terms and len(lowered) == len(text) else ():
        if (start := lowered.find(word, end)) >= 0:
            end = start + len(word)
            if word_term(word) in terms:
                yield start, end
