"""What each reader finds in a file, and how that becomes blocks of a useful size."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from findfn.parsing.blocks import MAX_TITLE_LENGTH, Lines, title_of_run
from findfn.parsing.conflicts import blank_conflicts
from findfn.parsing.unit import Unit

# In a file with more sections than this, the short ones are joined too.
_CROWDED = 24
_SHORT = 8
_MAX_JOINED_LINES = 40


class Text:
    """A file's text with LF line ends, as a string for patterns and as lines for blocks."""

    def __init__(self, text: str, language: str) -> None:
        text = blank_conflicts(text)
        # Every line follows a line feed, because a pattern that starts with one is found fastest.
        self.text = f"\n{text}\n"
        self.rows = text.split("\n")
        self.lines = Lines(text.encode(errors="replace"), language)

    def find(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match, with the row in which it starts."""
        row, counted = -1, 0
        for found in pattern.finditer(self.text):
            row += self.text.count("\n", counted, found.start() + 1)
            counted = found.start() + 1
            yield row, found

    def top_of(self, row: int, marks: str | tuple[str, ...], limit: int = 0) -> int:
        """The first of the lines right above `row` that start with a mark, such as comments."""
        while row > limit and self.rows[row - 1].lstrip().startswith(marks):
            row -= 1
        return row


@dataclass(slots=True)
class Section:
    """It ends where the next one starts."""

    start: int
    title: str
    # The text that the title was made from, and its row.
    label: str
    row: int
    container: str = ""
    doc: str = ""
    # Too small to stand alone, so it joins its like.
    is_minor: bool = False
    # The exact names that it defines.
    names: tuple[str, ...] = ()


def blocks_of(text: Text, sections: Iterable[Section], list_titles: bool = False) -> list[Unit]:
    """With `list_titles`, joined sections are titled by all their names and not by the first."""
    units = []
    for rows, run in _runs(list(sections), len(text.rows) - (not text.rows[-1])):
        first = run[0]
        title = first.title
        if list_titles:
            title = title_of_run([title, *(each.names[0] for each in run[1:] if each.names)])
        names = dict.fromkeys(name for each in run for name in each.names if name != title)
        title = " ".join(title[: 4 * MAX_TITLE_LENGTH].split())[:MAX_TITLE_LENGTH]
        for unit in text.lines.blocks(rows, first.label, first.row, first.container, first.doc):
            unit.name = title
            if names:
                code = unit.code.decode()
                unit.members = tuple(name for name in names if name in code)
            units.append(unit)
    return units


def _runs(sections: list[Section], end: int) -> list[tuple[range, list[Section]]]:
    runs: list[tuple[range, list[Section]]] = []
    if not sections:
        return runs
    # What stands above the first section belongs to it.
    sections[0].start = 0
    short = _SHORT if sum(not each.is_minor for each in sections) > _CROWDED else 0
    is_open = False
    for section, stop in zip(sections, [*(each.start for each in sections[1:]), end], strict=True):
        is_minor = section.is_minor or stop - section.start < short
        if runs and (
            section.start <= runs[-1][1][-1].row
            or (
                is_open
                and is_minor
                and section.container == runs[-1][1][0].container
                and stop - runs[-1][0].start <= _MAX_JOINED_LINES
            )
        ):
            rows, run = runs[-1]
            run.append(section)
            runs[-1] = range(rows.start, stop), run
        else:
            runs.append((range(section.start, stop), [section]))
        is_open = is_minor
    return runs
