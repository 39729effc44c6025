"""Evidence from a candidate's kind, and from the query's words for kinds."""

import re
from collections.abc import Sequence

import numpy as np

from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.contents import Details
from findfn.parsing.languages import LANGUAGE_NAMES
from findfn.parsing.unit import KIND_NAMES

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
