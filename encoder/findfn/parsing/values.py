"""Values: which declarations count, and which of them form a run that is one unit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain, islice, pairwise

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
# And one with more than this was probably generated from a chip's description.
_GENERATED, _GENERATED_RUN_LINES = 400, 300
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


def fold_into_types(values: list[Scope], language: Language) -> dict[Scope, list[str]]:
    """In a generated C header, an enum's members are only names of the enum. They leave `values`."""
    folded = defaultdict[Scope, list[str]](list)
    if language.has_macros and len(values) > _GENERATED:
        for value in values:
            if (owner := value.parent) and owner.kind is Kind.TYPE:
                folded[owner].append(value.name)
        values[:] = [value for value in values if value.parent not in folded]
    return folded


def runs_of(
    values: list[Scope], lines: Sequence[bytes], comment_rows: Set[int], language: Language
) -> list[Run]:
    """Most runs have one value. Each unit costs a vector, and like values say little apart."""
    rows = {value: rows_of(value.node) for value in values}

    def is_next_line(before: Scope, after: Scope) -> bool:
        above, below = rows[before], rows[after]
        is_short = len(above) == len(below) == 1
        return is_short and below.start <= above.stop and before.node.kind_id == after.node.kind_id

    def is_alike(before: Scope, after: Scope) -> bool:
        above, below = rows[before], rows[after]
        if (before in macros) != (after in macros):
            return False
        return above.stop >= below.start or all(
            row in comment_rows or _FILLER.match(lines[row])
            for row in range(above.stop, below.start)
        )

    def apart(run: Run) -> Iterable[Run]:
        return [run] if len(run) >= _SHORTEST_RUN else ([value] for value in run)

    runs = chain.from_iterable(map(apart, _joined(values, rows, is_next_line, _RUN_LINES)))
    first_runs = list(islice(runs, _CROWD + 1))
    if language.has_macros and len(first_runs) > _CROWD:
        macros = {value for value in values if lines[rows[value].start].lstrip()[:1] == b"#"}
        most = _GENERATED_RUN_LINES if len(values) > _GENERATED else _RUN_LINES
        return list(_joined(values, rows, is_alike, most))
    return [*first_runs, *runs]


def _joined(
    values: list[Scope],
    rows: dict[Scope, range],
    follows: Callable[[Scope, Scope], bool],
    most_lines: int,
) -> Iterator[Run]:
    run = values[:1]
    for before, after in pairwise(values):
        fits = rows[after].stop - rows[run[0]].start <= most_lines
        if not (fits and before.parent is after.parent and follows(before, after)):
            yield run
            run = []
        run.append(after)
    if run:
        yield run
