"""An inverted index in a few sorted arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

# One posting is one integer: 32 bits of term, 26 of slot and 6 of count.
_COUNT_BITS = 6
_COUNT_MASK = (1 << _COUNT_BITS) - 1
_SLOT_MASK = (1 << 32) - 1 - _COUNT_MASK
# Merging past this would hold up a save.
_LARGE_RUN = 6_000_000

Slots = NDArray[np.intp]


@dataclass(frozen=True)
class Postings:
    """Immutable, so that a search can go on while the next version is built."""

    runs: tuple[NDArray[np.uint64], ...] = ()

    def added(self, terms: NDArray[Any], slots: NDArray[Any], counts: NDArray[np.uint8]) -> Self:
        run = terms.astype(np.uint64)
        run <<= 32
        run |= slots.astype(np.uint32) << _COUNT_BITS | counts
        run.sort()
        runs, joined, size = list(self.runs), [run], len(run)
        # Merging runs of like size keeps them few, and a small change cheap.
        while runs and len(runs[-1]) <= min(2 * size, _LARGE_RUN - size):
            joined.append(runs.pop())
            size += len(joined[-1])
        return type(self)((*runs, _merge(joined)))

    def renumbered(self, new_slots: Slots) -> Self:
        """Move each slot to its new number, in the same order. A negative number drops it."""
        runs = []
        for run in self.runs:
            slots = new_slots[_slots(run)]
            kept = slots >= 0
            runs.append(
                run[kept] & ~np.uint64(_SLOT_MASK) | slots[kept].astype(np.uint64) << _COUNT_BITS
            )
        return type(self)(tuple(run.view(np.uint64) for run in runs))

    def merged(self) -> NDArray[np.uint64]:
        """All postings as one run."""
        return _merge(self.runs)

    def find(self, term: int) -> tuple[Slots, NDArray[np.float32]]:
        """The slots that hold a term, and how often each does."""
        bounds = np.array([term << 32, term << 32 | 0xFFFFFFFF], np.uint64)
        parts = [run[slice(*run.searchsorted(bounds))] for run in self.runs]
        found = np.concatenate(parts) if parts else np.empty(0, np.uint64)
        return _slots(found), (found & _COUNT_MASK).astype(np.float32)

    def has(self, terms: NDArray[Any]) -> NDArray[np.bool_]:
        """Which of these terms any slot holds, dead or alive."""
        lows = terms.astype(np.uint64) << 32
        found = np.zeros(len(terms), bool)
        for run in self.runs:
            found |= run.searchsorted(lows) < run.searchsorted(lows | 0xFFFFFFFF)
        return found

    def find_any(self, terms: NDArray[Any]) -> tuple[Slots, NDArray[np.intp]]:
        """The slots that hold any of many terms, and the index of the term that each holds."""
        lows = terms.astype(np.uint64) << 32
        found, asked = [np.empty(0, np.uint64)], [np.empty(0, np.intp)]
        for run in self.runs:
            starts = run.searchsorted(lows)
            sizes = run.searchsorted(lows | 0xFFFFFFFF) - starts
            offsets = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
            found.append(run[offsets + np.arange(len(offsets))])
            asked.append(np.arange(len(terms)).repeat(sizes))
        return _slots(np.concatenate(found)), np.concatenate(asked)


def _merge(runs: Sequence[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    run = np.concatenate([np.empty(0, np.uint64), *runs])
    # The stable sort finds the runs, and only merges them.
    run.sort(stable=True)
    return run


def _slots(postings: NDArray[np.uint64]) -> Slots:
    return ((postings & _SLOT_MASK) >> _COUNT_BITS).view(np.intp)
