"""A verdict in words."""

import numpy as np

from findfn.index.search.scoring.cascade import Verdict
from findfn.index.storage.vectors import Floats

_NEGLIGIBLE = 0.05
_BROAD_ENOUGH = 0.1


def reasons_for(verdict: Verdict) -> list[list[str]]:
    """For each candidate, a line for each stage that moved it."""
    shortlist, gains = verdict.shortlist, _gains(verdict)
    first = _places(verdict.first_scores - shortlist.penalties)
    second, last = _places(verdict.log_chances), _places(verdict.scores)
    cosines = dict(
        zip(verdict.finalists.tolist(), zip(*verdict.cosines, strict=True), strict=False)
    )

    def reasons(at: int) -> list[str]:
        own = sorted(((gain[at], group) for group, gain in gains.items()), reverse=True)
        parts = [f"{group} {gain:+.1f}" for gain, group in own if abs(gain) >= _NEGLIGIBLE]
        lines = [f"evidence: place {first[at]}" + f" ({', '.join(parts)})" * bool(parts)]
        if not shortlist.is_wanted[at]:
            lines.append("lowered: the query does not ask for code of its origin, such as tests")
        if shortlist.is_private[at]:
            lines.append("lowered: it is not part of its library's public API")
        if at in cosines:
            both = " and ".join(f"{cosine:.2f}" for cosine in cosines[at])
            lines.append(f"rerankers: place {second[at]} (cosines {both})")
        if verdict.breadth >= _BROAD_ENOUGH:
            lines.append(
                f"spread over files: place {last[at]} (the query is {verdict.breadth:.0%} broad, "
                f"and this is hit {verdict.files.repeats[at] + 1} of its file)"
            )
        return lines

    return list(map(reasons, range(len(first))))


def _gains(verdict: Verdict) -> dict[str, Floats]:
    """For each group of evidence: the log-odds that a candidate would lose by being average in it."""
    evidence, scorer = verdict.evidence, verdict.cascade.scorers["shortlist"]
    groups: dict[str, dict[str, Floats]] = {}
    for name, column in evidence.items():
        average = np.full(len(column), column.mean(), np.float32)
        groups.setdefault(name.partition(": ")[0], {})[name] = average
    return {name: verdict.first_scores - scorer(evidence | own) for name, own in groups.items()}


def _places(scores: Floats) -> list[int]:
    places: list[int] = ((-scores).argsort(stable=True).argsort() + 1).tolist()
    return places
