"""Find the units of a source file."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from findfn.parsing import grammar
from findfn.parsing.blocks import Lines
from findfn.parsing.calls import CallResolver
from findfn.parsing.comments import Comments
from findfn.parsing.describe import Describer
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.leftovers import header_rows, leftover_blocks
from findfn.parsing.nesting import hollow_out
from findfn.parsing.outline import Outline
from findfn.parsing.recovery import blank_broken_blocks, misread_bytes
from findfn.parsing.skimming import Skimmed
from findfn.parsing.source import normalise, rows_of
from findfn.parsing.unit import Kind, Unit
from findfn.parsing.values import find_values, fold_into_types, runs_of

_resolve = cache(resolve_name)


class _Reading(NamedTuple):
    definitions: list[Unit]
    imports: list[range]
    comment_rows: set[int]


def extract_units(text: str, language: Language) -> list[Unit]:
    """The methods, types and values in `text`, and blocks for the rest, in source order."""
    lines, (units, imports, comment_rows) = _read(text, language)
    units = hollow_out(units)
    used = [*imports, *(unit.rows for unit in units)]
    units += leftover_blocks(lines, used, comment_rows, language)
    return sorted(units, key=lambda unit: unit.range.start)


def rows_left_out(text: str, language: Language) -> list[range]:
    """The imports and the licence header, which no unit is meant to hold."""
    lines, (_, imports, comment_rows) = _read(text, language)
    return [*imports, *header_rows(lines, comment_rows)]


def _read(text: str, language: Language) -> tuple[Lines, _Reading]:
    source = normalise(text)
    lines = Lines(source, language.name)
    parsed = _parse(source, language)
    if parsed.broken and language.dialect:
        other = _parse(source, language.dialect)
        if misread_bytes(other.root) < misread_bytes(parsed.root):
            parsed, language = other, language.dialect
    reading = _reading(parsed, source, lines, language)
    if parsed.broken:
        mended = blank_broken_blocks(parsed.broken, language, reading.comment_rows)
        parsed = parsed._replace(root=grammar.parse_as(mended, source, language))
        second = _reading(parsed, source, lines, language)
        units = [
            unit
            for kind in Kind
            for unit in _merge(
                *([u for u in r.definitions if u.kind is kind] for r in (second, reading))
            )
        ]
        reading = _Reading(units, reading.imports + second.imports, reading.comment_rows)
    return lines, reading


def _parse(source: bytes, language: Language) -> Parsed:
    if language.repair:
        read: Callable[[bytes, Language], Parsed] = _resolve(language.repair)
        return read(source, language)
    root = grammar.parse(source, language)
    return Parsed(root, source if root.has_error else None)


def _merge(rescued: list[Unit], first_reading: list[Unit]) -> list[Unit]:
    """The rescued units, and those of the first reading that swallow none of them."""
    # Where both readings agree on a unit, the first has seen all of its lines.
    unblanked = {(unit.container, unit.range): unit for unit in first_reading}
    rescued = [unblanked.get((unit.container, unit.range), unit) for unit in rescued]
    names = sorted(unit.name_range.start for unit in rescued)
    return rescued + [
        unit
        for unit in first_reading
        if bisect_left(names, unit.range.start) == bisect_left(names, unit.range.end)
    ]


def _reading(parsed: Parsed, source: bytes, lines: Lines, language: Language) -> _Reading:
    found = grammar.matches(parsed.root, language)
    outline = Outline(found["definition"])
    if outline.functions:
        resolver = CallResolver(outline, source, language)
        resolver.run(found["call"], found["variable"], parsed.skimmed or Skimmed())
    comments = Comments(source, [match["comment"][0] for match in found["comment"]])
    comment_rows = comments.rows()
    imports = [match["import"][0] for match in found["import"]]
    definitions = [*outline.functions, *outline.types]
    taken = {node.start_byte for node in (*imports, *(scope.name_node for scope in definitions))}
    values = find_values(found["constant"], outline, taken)
    describer = Describer(source, language, found, comments)
    units = dict(zip(definitions, map(describer.describe, definitions), strict=True))
    for owner, names in fold_into_types(values, language).items():
        if unit := units.get(owner):
            unit.members = [unit.name, *names]
    runs = map(describer.describe_run, runs_of(values, lines.lines, comment_rows, language))
    return _Reading([*units.values(), *runs], list(map(rows_of, imports)), comment_rows)
