"""The units that a query names outright."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from findfn.index.storage.catalog import Catalog
from findfn.index.storage.postings import Slots
from findfn.index.storage.terms import letters_of, letters_term, spelling_term
from findfn.index.vectors.neighbours import Mask

_QUALIFIER = re.compile(r"(?<=\w)(?:::|->|[.#\\:/])(?=\S)")
_CALL = re.compile(r"(?<!operator)\(\);?$")


class Named(NamedTuple):
    # Those that have the query's letters, and those of them that are also spelled as it is.
    slots: Slots
    as_typed: Slots
    # What `Details.member_line` knows the name by.
    term: int


def find_named(catalog: Catalog, text: str, allowed: Mask) -> Named:
    """`text` is a name, perhaps after its class, its file, its folders or several of these."""

    def holders(term: int) -> Slots:
        slots = catalog.terms.find(term)[0]
        return slots[allowed[slots]]

    text = _CALL.sub("", text)
    *qualifiers, name = _QUALIFIER.split(text)
    slots = holders(letters_term(text))
    if qualifiers and not any(" " in part for part in qualifiers):
        wanted = set(map(letters_of, qualifiers)) - {"self", "this", "crate"}
        inside = [s for s in holders(letters_term(name)).tolist() if wanted <= _places(catalog, s)]
        slots = np.union1d(slots, np.array(inside, np.intp))
    spelled = np.concatenate([holders(spelling_term(each)) for each in (text, name)])
    return Named(slots, np.intersect1d(slots, spelled), letters_term(name))


def _places(catalog: Catalog, slot: int) -> set[str]:
    path = PurePosixPath(catalog.owner(slot).path)
    names = [*path.parts[:-1], path.name.partition(".")[0], catalog.details(slot).container]
    return set(map(letters_of, names))
