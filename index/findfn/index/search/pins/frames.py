"""The units that a traceback's frames lie in, though its paths and lines are another machine's."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from findfn.index.search.pins.names import find_named
from findfn.index.search.pins.paths import shared_ending, with_stem
from findfn.index.search.pins.tracebacks import Frame, path_parts
from findfn.index.storage.terms import spelling_term
from findfn.index.storage.view import IndexedFile, Mask, View

# No answer holds more.
_MOST_FRAMES = 200
_MOST_FILES = 8
# Where libraries are installed. The group is the library's name.
_INSTALLED = re.compile(
    r"(?:.*/)?(?:site-packages|dist-packages|node_modules(?:/@[^/]+)?|gems|vendor/[^/]+"
    r"|pkg/mod/[^/]+/[^/]+|registry/src/[^/]+|go(?:-[\d.]+)?/src(?!/\w+\.)|rustc|usr/include"
    r"|lib(?:64)?/(?:python|ruby/)[\d.]+|python\d+/lib)"
    r"/(\w+(?:[-.][a-z]\w*)*)|node:|(?:java|javax|jdk|sun|kotlin|scala)/"
)
_SCRIPT = re.compile(r".*\.(?:[cm]?[jt]sx?|vue|svelte)")


class _Place(NamedTuple):
    """Where a frame may lie. The greatest is the likeliest."""

    is_named: bool
    is_in_named_class: bool
    shared_folders: int
    holds_line: bool
    unit: int


def find_frames(view: View, frames: list[Frame], allowed: Mask) -> dict[int, int | None]:
    """In the frames' order: each unit, and the frame's line if that lies in it."""
    finder, found = _Finder(view, allowed), dict[int, int | None]()
    for frame in frames[:_MOST_FRAMES]:
        if place := max(finder.places(frame), key=lambda place: place[:-1], default=None):
            found.setdefault(place.unit, frame.line if place.holds_line else None)
    return {unit: line for unit, line in found.items() if allowed[unit]}


class _Finder:
    def __init__(self, view: View, allowed: Mask) -> None:
        self._view, self._allowed = view, allowed
        self._details = cache(view.details)
        self._files = cache(lambda name: [(path_parts(f.file), f) for f in with_stem(view, name)])
        self._named = cache(lambda name: view.find([spelling_term(name)]).rows)

    def places(self, frame: Frame) -> Iterator[_Place]:
        if not frame.path:
            # With no file to go by, the name must leave little doubt.
            ids = find_named(self._view, ".".join(frame.names[-2:]), self._allowed).as_typed
            yield from (
                _Place(True, False, 0, False, unit) for unit in ids.tolist() if len(ids) <= 3
            )
            return
        files = [
            (shared_ending(frame.path[:-1], parts[:-1]), parts, file)
            for parts, file in self._files(frame.path[-1])
            # A script may have been compiled from a file with another extension.
            if parts[-1] == frame.path[-1]
            or (_SCRIPT.fullmatch(parts[-1]) and _SCRIPT.fullmatch(frame.path[-1]))
        ]
        files.sort(key=lambda row: (-row[0], row[1][-1] != frame.path[-1]))
        for shared, parts, file in files[:_MOST_FILES]:
            place = self._place(frame, file, shared)
            if place and _is_credible(frame, place, parts):
                yield place

    def _place(self, frame: Frame, file: IndexedFile, shared: int) -> _Place | None:
        """Lines drift between versions, so the function's name counts for more."""

        def distance(unit: int) -> tuple[int, int]:
            start, end = (point.line for point in self._details(unit).range)
            line = frame.line or 0
            return max(start - line, line - end, 0), end - start

        # A closure's name is its function's, with something after it.
        for name in reversed(frame.names[-3:]):
            ids = self._named(name)
            if named := ids[(ids >= file.ids.start) & (ids < file.ids.stop)].tolist():
                # A class alone says less than a line does.
                if frame.line is not None and all(self._details(u).kind == "type" for u in named):
                    break
                own = [unit for unit in named if self._details(unit).container in frame.names]
                unit = min(own or named, key=distance)
                return _Place(True, False, shared, not distance(unit)[0], unit)
        if frame.line is None:
            return None
        # Units are in source order, so the last that holds the line is the innermost.
        begun = bisect_right(file.ids, frame.line, key=lambda u: self._details(u).range.start.line)
        for unit in reversed(file.ids[:begun]):
            if not distance(unit)[0]:
                is_owned = self._details(unit).container in frame.names
                return _Place(False, is_owned, shared, True, unit)
        return None


def _is_credible(frame: Frame, place: _Place, parts: tuple[str, ...]) -> bool:
    """Another project often has a file of the same name."""
    if installed := _INSTALLED.match("/".join(frame.path)):
        is_ours = installed[1] in parts[:-1] and place.shared_folders > 0
        return is_ours or (place.is_named and bool(place.shared_folders or place.holds_line))
    if place.is_named or parts[-1] != frame.path[-1]:
        return place.is_named
    if place.is_in_named_class:
        return True
    return bool(place.shared_folders) or len(frame.path) == 1 or not frame.names
