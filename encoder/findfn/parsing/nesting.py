"""A type or a table keeps only the names of the units inside it."""

from collections import defaultdict

from findfn.parsing.unit import Kind, Unit
from findfn.parsing.words import code_words, distinct_words


def hollow_out(units: list[Unit]) -> list[Unit]:
    """Also drops the types that are a mere namespace, or a detail of one function."""
    units = sorted(units, key=lambda unit: unit.range.end, reverse=True)
    units.sort(key=lambda unit: unit.range.start)
    children = defaultdict[int, list[Unit]](list)
    local: set[int] = set()
    stack: list[Unit] = []
    for unit in units:
        while stack and stack[-1].range.end < unit.range.end:
            stack.pop()
        if stack:
            children[id(stack[-1])].append(unit)
            if stack[-1].kind is Kind.METHOD or id(stack[-1]) in local:
                local.add(id(unit))
        stack.append(unit)
    return [
        unit
        for unit in units
        if unit.kind is Kind.METHOD or _hollow(unit, children[id(unit)], id(unit) in local)
    ]


def _hollow(unit: Unit, children: list[Unit], is_local: bool) -> bool:
    """False if it is not worth a unit."""
    kinds = {child.kind for child in children}
    if is_local and Kind.METHOD not in kinds:
        return False
    if not children:
        return True
    lines, first = unit.code.split(b"\n"), unit.range.start.line
    own = range(unit.name_range.start.line + 1, first + len(lines))
    for child in children:
        rows = child.rows
        start, stop = max(rows.start, own.start), min(rows.stop, own.stop)
        lines[start - first : stop - first] = [b""] * (stop - start)
    if kinds == {Kind.TYPE} and not unit.summary and _is_namespace(lines):
        return False
    for child in children:
        if (row := child.name_range.start.line) in own:
            lines[row - first] += b" " + " ".join(child.members or [child.name]).encode()
    unit.code = b"\n".join(lines)
    return True


def _is_namespace(lines: list[bytes]) -> bool:
    return distinct_words(code_words(b" ".join(lines))) in (["module"], ["namespace"])
