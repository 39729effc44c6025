"""The units that a query names outright."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from findfn.index.storage.tables import distinct
from findfn.index.storage.terms import letters_of, letters_term, spelling_term
from findfn.index.storage.view import Ids, Mask, View

_QUALIFIER = re.compile(r"(?<=\w)(?:::|->|[.#\\:/])(?=\S)")
_CALL = re.compile(r"(?<!operator)\(\);?$")


class Named(NamedTuple):
    # The units with that name in any case or word breaks, and those that spell it as typed.
    ids: Ids
    as_typed: Ids
    # What `Details.member_line` knows the name by.
    term: int


def find_named(view: View, text: str, allowed: Mask) -> Named:
    """`text` is a name, perhaps after its class, its file, its folders or several of these."""

    def holders(term: int) -> Ids:
        ids = view.find([term]).rows
        return ids[allowed[ids]]

    text = _CALL.sub("", text)
    *qualifiers, name = _QUALIFIER.split(text)
    ids = holders(letters_term(text))
    if qualifiers and not any(" " in part for part in qualifiers):
        wanted = set(map(letters_of, qualifiers)) - {"self", "this", "crate"}
        namesakes = holders(letters_term(name)).tolist()
        inside = [each for each in namesakes if wanted <= _places(view, each)]
        ids = distinct(ids, np.array(inside, np.intp))
    spelled = np.concatenate([holders(spelling_term(each)) for each in (text, name)])
    as_typed = np.intersect1d(distinct(ids), distinct(spelled), assume_unique=True)
    return Named(ids, as_typed, letters_term(name))


def _places(view: View, unit_id: int) -> set[str]:
    path = PurePosixPath(view.owner(unit_id).version.path)
    names = [*path.parts[:-1], path.name.partition(".")[0], view.details(unit_id).container]
    return set(map(letters_of, names))
