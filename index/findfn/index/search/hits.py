"""From places in a ranking to hits."""

from collections.abc import Sequence

import numpy as np

from findfn.index.hit import Explanation, Hit
from findfn.index.search.order import Ranking
from findfn.index.storage.contents import Details
from findfn.index.storage.view import View

# Nothing is close when even the best hit is this unlikely, and not for having many equals.
_UNLIKELY = 0.25
_UNLIKELY_TOGETHER, _TOGETHER = 0.6, 10
_LONG_METHOD_LINES = 15


def hits_at(
    view: View, ranking: Ranking, places: Sequence[int], milliseconds: dict[str, float] | None
) -> list[Hit]:
    """With `milliseconds`, each has its explanation."""
    # Over the whole ranking, so that a request's limit changes nothing.
    confidences = [ranking.confidences.get(unit, 0) for unit in ranking.ids.tolist()]
    start = places[0] if places else 0
    # A hit that has a lower place is never said to be the likelier.
    confidences[start:] = np.minimum.accumulate(confidences[start:]).round(3).tolist()
    best = confidences[start : start + _TOGETHER]
    is_far = max(best, default=0) < _UNLIKELY and sum(best) < _UNLIKELY_TOGETHER

    def hit(place: int) -> Hit:
        unit_id = int(ranking.ids[place])
        entry, unit = view.owner(unit_id), view.details(unit_id)
        reasons = ranking.reasons.get(unit_id) or ["first stage: below the shortlist"]
        return Hit(
            entry.file,
            entry.version.language,
            round(float(ranking.scores[place]), 5),
            unit,
            _match_line(unit, ranking.best_lines.get(unit_id)),
            confidences[place],
            is_far,
            None if milliseconds is None else Explanation(reasons, milliseconds),
            entry.library,
            entry.version.path,
            entry.version.digest,
        )

    return list(map(hit, places))


def _match_line(unit: Details, best_line: int | None) -> int | None:
    first, last = unit.range.start.line, unit.range.end.line
    if unit.kind == "method":
        return first + best_line if best_line and last - first >= _LONG_METHOD_LINES else None
    return min(first + best_line, last) if best_line is not None and last > first else None
