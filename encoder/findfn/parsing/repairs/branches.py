"""Conditional compilation: the grammars lose the code in a branch, or the code around it."""

import re
from itertools import pairwise
from typing import NamedTuple

from findfn.parsing.repairs.draft import COMMENT, Draft, spaces

# The rest of a directive, which comments and backslashes carry on to further lines.
REST = rb"""(?:[^\n\\/"]++|\\.|"(?:[^"\\\n]|\\.)*+"|%b|[/"])*+""" % COMMENT

_CONDITIONAL = re.compile(rb"\n[ \t]*#[ \t]*(if|el|endif)(%b)" % REST, re.DOTALL)
_NEVER = re.compile(rb"\s+(?:0|false)\s*(?:$|/)")
_STATEMENT = re.compile(rb"[;{}]|,\s*$")
_MAX_DEPTH = 50


class _Condition(NamedTuple):
    start: int
    end: int
    is_never: bool


def flatten(draft: Draft) -> None:
    """Erase the conditions. Of branches that cannot stand one after another, keep the first."""
    code = bytearray(draft.code)
    groups: list[list[_Condition]] = []
    for offset, run in draft.directives:
        for found in _CONDITIONAL.finditer(run):
            start, end = offset + found.start() + 1, offset + found.end()
            draft.erase(start, end)
            if found[1] == b"if":
                groups.append([])
            if groups:
                groups[-1].append(_Condition(start, end, bool(_NEVER.match(found[2]))))
            if found[1] == b"endif" and groups:
                group = groups.pop()
                for start, end in _clashing(group, code) if len(groups) < _MAX_DEPTH else ():
                    draft.erase(start, end)
                    code[start:end] = spaces(draft.source[start:end])
    draft.code = bytes(code)


def _clashing(conditions: list[_Condition], code: bytearray) -> list[tuple[int, int]]:
    kept = next((condition for condition in conditions if not condition.is_never), None)
    branches = [(a.end, b.start) for a, b in pairwise(conditions) if a is not kept]
    return [(start, end) for start, end in branches if not _stands_alone(code[start:end])]


def _stands_alone(code: bytearray) -> bool:
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_balanced and bool(_STATEMENT.search(code) or not code.strip())
