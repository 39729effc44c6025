"""Hits as text for a language model, within a number of characters."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from findfn.base.logs import printable
from findfn.index.excerpts import Budget, Excerpt, Excerpts
from findfn.index.hit import Hit
from findfn.index.status import Status, counted

_MOST_COLUMNS = 2000
# Less room than this shows no code that is worth its fence.
_LEAST_CODE = 120
_NO_CLOSE_MATCH = "No close match: the project may have no such code. These are the nearest."
_LEFT_OUT = "{} more did not fit in max_characters."
_CHANGED = "(This file has just changed. Read it for the code.)"


def as_text(line: str) -> str:
    """A file's name may hold control characters, and bytes that JSON cannot carry."""
    return printable(line).encode(errors="replace").decode()


class Answer:
    def __init__(self, roots: Sequence[Path], status: Status, excerpts: Excerpts) -> None:
        self._roots, self._status, self._excerpts = roots, status, excerpts

    def text(self, hits: Sequence[Hit], most_characters: int) -> str:
        opening = "\n".join(map(as_text, self._opening(hits)))[: most_characters - _LEAST_CODE]
        left = most_characters - len(opening) - len(_LEFT_OUT) - 3
        headings: list[str] = []
        for hit in hits:
            heading = f"\n\n{len(headings) + 1}. {as_text(self._heading(hit))}\n"
            # Fewer hits with code are worth more than many without.
            if len(heading) + _LEAST_CODE * (len(headings) + 1) * bool(headings) > left:
                break
            headings.append(heading)
            left -= len(heading)
        codes = self._codes(hits[: len(headings)], left)
        text = opening + "".join(map(str.__add__, headings, codes))
        more = len(hits) - len(headings)
        return f"{text}\n\n{_LEFT_OUT.format(more)}" if more else text

    def _opening(self, hits: Sequence[Hit]) -> Iterator[str]:
        status, files = self._status, counted(self._status.files, "file")
        if status.state == "ready":
            yield f"Indexing has ended: searched {files} in {', '.join(map(str, self._roots))}."
        else:
            left = f", and {status.files_pending:,} to go" * bool(status.files_pending)
            yield f"Still indexing, with {files} read{left}. Code may be missing: ask again soon."
        if (libraries := status.libraries) and libraries.is_busy:
            yield f"Still indexing: {libraries.progress}. Code may be missing: ask again soon."
        elif libraries:
            yield from libraries.notes
        if not hits:
            yield status.message or "Nothing found. Try fewer filters."
        elif hits[0].no_close_match:
            yield _NO_CLOSE_MATCH

    def _heading(self, hit: Hit) -> str:
        path, (start, end) = Path(hit.file), hit.unit.range
        is_inside = len(self._roots) == 1 and path.is_relative_to(self._roots[0])
        name = path.relative_to(self._roots[0]).as_posix() if is_inside else path
        cell = f" in cell {hit.unit.cell[0] + 1}" if hit.unit.cell else ""
        cell += f" in {hit.library.label:.200}" if hit.library else ""
        place = f"{name}:{start.line + 1}-{end.line + 1}"
        return f"{place} {hit.title:.200} ({hit.unit.kind}{cell}, confidence {hit.confidence:.2f})"

    def _codes(self, hits: Sequence[Hit], left: int) -> list[str]:
        """A better hit gets a larger share. Those that need less than theirs leave the rest."""
        codes = [self._code(hit, left) for hit in hits]
        weights = {place: 1 / (place + 1) for place in range(len(hits))}
        spare = left - _LEAST_CODE * len(hits)
        for place in sorted(weights, key=lambda place: len(codes[place]) / weights[place]):
            share = _LEAST_CODE + int(spare * weights[place] / sum(weights.values()))
            if len(codes[place]) > share:
                codes[place] = self._code(hits[place], share)
            spare -= len(codes[place]) - _LEAST_CODE
            del weights[place]
        return codes

    def _code(self, hit: Hit, most_characters: int) -> str:
        room = most_characters
        while room > 0:
            excerpt = self._excerpts.of(hit, Budget(None, room, min(_MOST_COLUMNS, room // 2 + 1)))
            code = _fenced(hit, excerpt) if excerpt else _CHANGED
            if len(code) <= most_characters:
                told = f"{excerpt.summary}\n{code}" if excerpt and excerpt.summary else code
                return told if len(told) <= most_characters else code
            # The fence and the notes about gaps take room too.
            room -= len(code) - most_characters + 8
        return ""


def _fenced(hit: Hit, excerpt: Excerpt) -> str:
    shown = {line.number: line.text for line in excerpt.lines}
    lines: list[str] = []
    for is_shown, group in groupby(excerpt.rows, shown.__contains__):
        rows = list(group)
        which = f"lines {rows[0] + 1}-{rows[-1] + 1}" if rows[1:] else f"line {rows[0] + 1}"
        gap = f"… {which}{' of the cell' * bool(hit.unit.cell)} left out"
        lines += map(shown.__getitem__, rows) if is_shown else [gap]
    code = "\n".join(lines)
    # Longer than any that the code holds.
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}{hit.language}\n{code}\n{fence}"
