"""The files that a query names."""

from collections.abc import Sequence
from itertools import takewhile

from findfn.index.search.pins.tracebacks import path_parts
from findfn.index.storage.terms import file_term
from findfn.index.storage.view import IndexedFile, View


def with_stem(view: View, name: str) -> list[IndexedFile]:
    """The files with this name, whatever their case and extensions."""
    return sorted(map(view.owner, view.find([file_term(name)]).rows.tolist()))


def files_named(view: View, name: str) -> list[IndexedFile]:
    """`name` may have folders before it. Those that agree with most of them are meant."""
    if not (parts := path_parts(name)):
        return []
    shared = [(shared_ending(parts, path_parts(f.file)), f) for f in with_stem(view, parts[-1])]
    most = max((count for count, _ in shared), default=0)
    # A relative path must agree whole, as `GET /users` is no file. Another machine's cannot.
    is_enough = most == len(parts) or (most and "." in parts[-1] and len(parts) > 2)
    return [file for count, file in shared if count == most and is_enough]


def shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
