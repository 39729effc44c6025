"""The fitted weights."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from findfn.index.search.scoring.cascade import Cascade
from findfn.index.search.scoring.guesser import Guesser
from findfn.index.search.scoring.scorer import Scorer

# `benchmarks/fit_ranker.py` writes this file.
WEIGHTS = Path(__file__).with_name("weights.json")


class Weights(NamedTuple):
    descriptions: Cascade
    reports: Cascade
    # The confidence of each ranker that has no cascade.
    plain: dict[str, Scorer]


@cache
def bundled_weights() -> Weights:
    weights = json.loads(WEIGHTS.read_bytes())

    def scorers(section: str) -> dict[str, Any]:
        return {stage: Scorer(each) for stage, each in weights[section].items()}

    descriptions = Cascade(Guesser(weights["guesser"]), scorers("descriptions"))
    return Weights(descriptions, Cascade(None, scorers("reports")), scorers("plain"))
