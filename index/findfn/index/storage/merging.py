"""Merge segments, so that they stay few and hold nothing that left the workspace."""

from collections.abc import Sequence

import numpy as np

from findfn.index.storage.segment import Segment
from findfn.index.storage.store import EDITED, REPLACED, Store, delete_segments
from findfn.index.storage.tables import joined, rows_of
from findfn.index.storage.view import Mask, View

# Row numbers then fit in two bytes, and to drop one file rewrites under a second's worth.
_MOST_ROWS = 65_535
# Vectors that left their file are kept, so that a return to a branch or an undo embeds nothing.
# Small edits have their own segment, so that a day of saves does not push out another branch.
_RETIRED_VECTORS = {EDITED: 200, REPLACED: 50_000}
_VECTORS_IN_AN_EDIT = 32


def worth_merging(segments: Sequence[Segment], tolerated: int) -> list[Segment]:
    """The smallest ones, if there are too many. Each is no larger than those before it together,
    so a row is copied only a few times."""
    small = sorted((each for each in segments if len(each) <= _MOST_ROWS // 2), key=len)
    if len(small) <= tolerated:
        return []
    count, rows = 2, len(small[0]) + len(small[1])
    while count < len(small) and len(small[count]) <= min(rows + 100, _MOST_ROWS - rows):
        count, rows = count + 1, rows + len(small[count])
    return small[:count]


def merge(store: Store, parts: Sequence[tuple[Segment, Mask]], view: View) -> None:
    """Replace segments with one that has only the marked files. Any thread may call this.

    Two processes that merge the same segments leave two copies, which a later merge makes one.
    """
    if not all(segment.source and segment.source.is_intact for segment, _ in parts):
        return
    if any(is_kept.any() for _, is_kept in parts):
        store.write(Segment.merge(parts))
    dropped = joined([rows_of(s.vectors, s.for_each_row(~is_kept)) for s, is_kept in parts])
    is_gone = np.ones(len(dropped.key), bool)
    is_gone[view.find_keys(dropped.key).asked] = False
    if is_gone.any():
        prefix = EDITED if is_gone.sum() <= _VECTORS_IN_AN_EDIT else REPLACED
        older = store.segments(prefix)
        vectors = joined([rows_of(dropped, is_gone), *(each.vectors for each in reversed(older))])
        newest = np.sort(np.unique(vectors.key, return_index=True)[1])[: _RETIRED_VECTORS[prefix]]
        store.write(Segment.without_units(store.base, [], rows_of(vectors, newest)), prefix)
        delete_segments(older)
    delete_segments(segment for segment, _ in parts)
