"""Evidence from a candidate's kind, and from the kind that the query seems to ask for."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from findfn.index.search.scorer import Evidence
from findfn.index.storage.contents import Details
from findfn.index.storage.vectors import Floats
from findfn.parsing.languages import LANGUAGE_NAMES
from findfn.parsing.unit import KIND_NAMES, Kind

_CUES = {
    "type": "class classes struct structure interface enum type types trait record exception object"
    " model schema shape fields base alias",
    "value": "constant constants const table tables list lists map mapping regex regexp pattern macro"
    " default defaults max maximum min minimum limit threshold timeout flag flags names codes"
    " values allowed supported known reserved many long which",
    "block": "script config configuration setting settings template markup build ci workflow target"
    " makefile docker dockerfile startup entry page layout style styles css",
}
_CUE_WORDS = {kind: frozenset(words.split()) for kind, words in _CUES.items()}
_WORD = re.compile(r"[a-z]+")


def kind_evidence(text: str, details: Sequence[Details], languages: list[str]) -> Evidence:
    kinds = np.array([unit.kind for unit in details])
    words = set(_WORD.findall(text.lower()))
    cued = [kind for kind, cues in _CUE_WORDS.items() if words & cues]
    return {
        **{f"is a {kind}": kinds == kind for kind in KIND_NAMES[1:]},
        "is a run": np.array([bool(unit.members) for unit in details]),
        "has a title": np.array([" " in unit.name for unit in details]),
        "is outside source": np.array([name not in LANGUAGE_NAMES for name in languages]),
        "query names its kind": np.isin(kinds, cued),
        "query names another kind": ~np.isin(kinds, cued) & bool(cued),
    }


class KindGuesser:
    """A logistic regression from the reranker's vector of a query to the kind of its answer."""

    def __init__(self, weights: Sequence[Sequence[float]]) -> None:
        """A row for each kind, with its bias last."""
        self._weights = np.array(weights, np.float32)

    def evidence(self, query: Floats, kinds: NDArray[np.uint8]) -> Evidence:
        logits = self._weights @ np.append(query, np.float32(1))
        log_chances = logits - np.logaddexp.reduce(logits)
        return {
            "the guessed kind: log-chance of its kind": log_chances[kinds],
            "the guessed kind: log-chance of a method": log_chances[Kind.METHOD]
            * (kinds != Kind.METHOD),
        }
