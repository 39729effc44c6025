"""Whether a library's unit is something that its users can call."""

import re
from collections.abc import Iterator

import numpy as np

from findfn.index.search.candidates import Candidates
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import spelling_term
from findfn.index.storage.view import Mask, View
from findfn.parsing.unit import Kind

_HIDDEN_NAME = re.compile(r"(?:^|[.:])(?:#|_(?!_\w+__$))")
_RESTRICTED = re.compile(r"(?:\w+ ){0,3}(?:private|protected|internal|fileprivate) |pub\(")
_OPEN = re.compile(r"(?:\w+ ){0,3}(?:public|default|pub|macro_rules!) ")


def are_private(view: View, candidates: Candidates) -> Mask:
    """Whether each is a library's, and not for the library's users."""
    private = np.zeros(len(candidates.ids), bool)
    if not (places := [place for place, file in enumerate(candidates.files) if file.library]):
        return private
    for place in places:
        language, has_body = candidates.files[place].version.language, candidates.columns.has_body
        private[place] = not is_public(candidates.details[place], language, has_body[place])
    private[list(_nested(view, candidates, places))] = True
    return private


def _nested(view: View, candidates: Candidates, places: list[int]) -> Iterator[int]:
    """Those that are local to a function."""
    ids, _, asked = view.find([spelling_term(candidates.details[at].container) for at in places])
    firsts = np.array([candidates.files[place].ids.start for place in places])[asked]
    is_before = (firsts <= ids) & (ids < candidates.ids[places][asked])
    is_function = is_before & (view.kind[ids] == Kind.METHOD)
    for outer, number in zip(ids[is_function].tolist(), asked[is_function].tolist(), strict=True):
        if view.details(outer).range.end >= candidates.details[places[number]].range.end:
            yield places[number]


def is_public(unit: Details, language: str, has_body: bool) -> bool:
    """By its own declaration. Whole files are judged by their paths, as `Origin.INTERNAL`."""
    if unit.kind == "block" or _RESTRICTED.match(unit.signature):
        return False
    if language == "go":
        return not any(name[:1].islower() for name in (unit.name, unit.container))
    if language in ("java", "rust"):
        # The methods of an interface or a trait are public without saying so.
        is_implied = not has_body or (language == "rust" and bool(unit.container and unit.summary))
        return bool(_OPEN.match(unit.signature)) or is_implied
    return not any(map(_HIDDEN_NAME.search, (unit.name, unit.container)))
