"""Units found in a part of a file, moved to their true places in it."""

import re
from collections.abc import Callable, Iterable

from findfn.parsing.source import position_in
from findfn.parsing.unit import Position, Span, Unit

_LINE_END = re.compile(r"\r\n?|\n")


class Host:
    """A file with LF line ends, in which other texts are embedded."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._units: list[tuple[Unit, list[int]]] = []

    def add(self, units: Iterable[Unit], part: str, offset_of: Callable[[int], int]) -> None:
        """`offset_of` turns an index into `part` into an index into the file."""
        starts = [0, *(found.end() for found in _LINE_END.finditer(part)), len(part)]
        for unit in units:
            places = (*unit.range, *unit.name_range)
            indexes = (min(starts[place.line] + place.utf32, len(part)) for place in places)
            self._units.append((unit, list(map(offset_of, indexes))))

    def units(self) -> list[Unit]:
        """All that were added, in source order."""
        positions = self._positions({offset for _, offsets in self._units for offset in offsets})
        for unit, offsets in self._units:
            start, end, *name = map(positions.__getitem__, offsets)
            unit.range, unit.name_range = Span(start, end), Span(*name)
            if unit.code.count(b"\n") > end.line - start.line:
                # The lines of its code must be the file's, and the file has them on one.
                unit.code = unit.code.replace(b"\n", b" ")
        return sorted((unit for unit, _ in self._units), key=lambda unit: unit.range.start)

    def _positions(self, offsets: set[int]) -> dict[int, Position]:
        """Each is counted from the one before, since the file may be one long line."""
        positions, place, done = {}, Position(0, 0, 0, 0), 0
        for offset in sorted(offsets):
            passed = self._text[done:offset]
            step = position_in(
                passed.count("\n"), passed.rpartition("\n")[2].encode(errors="replace")
            )
            columns = step[1:] if step.line else map(int.__add__, place[1:], step[1:])
            place = positions[offset] = Position(place.line + step.line, *columns)
            done = offset
        return positions
