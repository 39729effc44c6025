"""Values: which declarations count, and which of them form a run that is one unit."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import pairwise

from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.outline import Outline, Scope, scope_of
from findfn.parsing.source import rows_of
from findfn.parsing.unit import Kind

# A field that is this long is a table, and a value in its own right.
_TABLE_LINES = 5
_SHORTEST_RUN = 6
_RUN_LINES = 60
# In C, a file with more values than this lists hardware registers or the like.
_CROWD = 8
_GENERATED, _GENERATED_RUN_LINES = 500, 250
_FILLER = re.compile(rb"\s*(?:#|$)")

Run = list[Scope]


def find_values(matches: list[Match], outline: Outline, taken: Set[int]) -> list[Scope]:
    """Those outside functions, in source order. Definitions and imports start at `taken` bytes."""
    values: dict[int, Scope] = {}
    for match in matches:
        node = match["constant"][0]
        parent = outline.scope_at(node.start_byte)
        if (parent and parent.apis) or node.start_byte in taken:
            continue
        value = scope_of(match, Kind.VALUE, node)
        if value is None or value.name_node.start_byte in taken:
            continue
        if "field" not in match or value.name.isupper() or len(rows_of(node)) >= _TABLE_LINES:
            value.parent = parent.parent if parent and parent.start == value.start else parent
            values.setdefault(value.start, value)
    return [values[start] for start in sorted(values)]


def runs_of(
    values: list[Scope], lines: Sequence[bytes], comment_rows: Set[int], language: Language
) -> list[Run]:
    """Most runs have one value. Each unit costs a vector, and like values say little apart."""
    rows = {value: rows_of(value.node) for value in values}

    def is_next_line(before: Scope, after: Scope) -> bool:
        above, below = rows[before], rows[after]
        return len(above) == len(below) == 1 and below.start <= above.stop

    def is_alike(before: Scope, after: Scope) -> bool:
        above, below = rows[before], rows[after]
        between = range(above.stop, below.start)
        return all(row in comment_rows or _FILLER.match(lines[row]) for row in between)

    runs = [
        some
        for run in _joined(values, rows, is_next_line, _RUN_LINES)
        for some in ([run] if len(run) >= _SHORTEST_RUN else ([value] for value in run))
    ]
    if language.has_macros and len(runs) > _CROWD:
        most = _GENERATED_RUN_LINES if len(values) > _GENERATED else _RUN_LINES
        return list(_joined(values, rows, is_alike, most))
    return runs


def _joined(
    values: list[Scope],
    rows: dict[Scope, range],
    follows: Callable[[Scope, Scope], bool],
    most_lines: int,
) -> Iterator[Run]:
    run = values[:1]
    for before, after in pairwise(values):
        fits = rows[after].stop - rows[run[0]].start <= most_lines
        is_sibling = before.parent is after.parent and before.node.kind_id == after.node.kind_id
        if not (fits and is_sibling and follows(before, after)):
            yield run
            run = []
        run.append(after)
    if run:
        yield run
