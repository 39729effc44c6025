"""Units in order, and the ways to move some of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from findfn.index.search.pins.pins import Pin
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, View

_PINNED_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Ranking:
    """Best first. The dictionaries are by id, and may lack any."""

    ids: Ids
    scores: Floats
    # The line that matches best, counted from the unit's first.
    best_lines: dict[int, int] = field(default_factory=dict)
    confidences: dict[int, float] = field(default_factory=dict)
    reasons: dict[int, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, view: View, ids: Ids, scores: Floats) -> Self:
        """Ties go by file and position, so that the order in which files were read never shows."""
        scores = scores.round(5)
        _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
        is_tied = sizes[group] > 1
        # Finding a unit's file is slow, so only tied units get a rank by file.
        files = [view.owner(unit_id).file for unit_id in ids[is_tied].tolist()]
        file_ranks = np.zeros(len(ids), np.intp)
        file_ranks[is_tied] = np.unique(files, return_inverse=True)[1]
        # The last key sorts first. Within a file, ids are in order of position.
        order = np.lexsort((ids, file_ranks, -scores))
        return cls(ids[order], scores[order])

    def followed_by(self, rest: "Ranking") -> Self:
        """Its own units, and below them the others of `rest`."""
        is_new = ~np.isin(rest.ids, self.ids, assume_unique=True)
        scores = rest.scores[is_new]
        scores = scores - scores.max(initial=0) + self.scores.min(initial=0) - 1
        joined = np.concatenate([self.scores, scores], dtype=np.float32)
        return replace(self, ids=np.concatenate([self.ids, rest.ids[is_new]]), scores=joined)

    def copies_last(self, view: View, pins: Sequence[Pin]) -> Self:
        """Of the units with one name and one body, only the best keeps its place."""
        if not len(self.ids):
            return self
        is_copy = np.ones(len(self.ids), bool)
        is_copy[np.unique(view.columns(self.ids).copy_key, return_index=True)[1]] = False
        is_copy &= ~np.isin(self.ids, [at for pin in pins if pin.lifts_copies for at in pin.units])
        for unit in self.ids[is_copy].tolist():
            self.reasons.setdefault(unit, []).append("last: it is a copy of a better hit")
        return self._by(np.where(is_copy, self.scores - _span(self.scores), self.scores))

    def pinned_first(self, view: View, pins: Sequence[Pin]) -> Self:
        """The pinned units must be among its own."""
        tiers: dict[int, int] = {}
        for number, pin in enumerate(pins):
            for unit in pin.units.keys() - tiers.keys():
                tiers[unit] = len(pins) - number
                self.confidences[unit] = _PINNED_CONFIDENCE
                self.reasons.setdefault(unit, []).append(f"pinned: {pin.reason}")
                if (line := pin.units[unit]) is not None:
                    self.best_lines[unit] = max(0, line - view.details(unit).range.start.line)
        if not tiers:
            return self
        lifts = np.array([tiers.get(unit, 0) for unit in self.ids.tolist()], np.float32)
        return self._by(self.scores + lifts * _span(self.scores))

    def _by(self, scores: Floats) -> Self:
        order = (-scores).argsort(stable=True)
        return replace(self, ids=self.ids[order], scores=scores[order])


def _span(scores: Floats) -> np.float32:
    """Enough to move any of these scores past all the others."""
    return np.float32(np.ptp(scores) + 1)
