"""Most code lies in bodies that define nothing. Brackets tell their calls sooner than a tree does.

A language that skims such a body empties it before parsing.
"""

import re
from dataclasses import dataclass, field

NAME = rb"[\w$\x80-\xff]"

# By where it starts: a call's end, and the dotted name before its bracket. That starts with a dot
# if the receiver is another kind of expression, which then ends where the call is said to start.
Calls = dict[int, tuple[int, bytes]]
# Where the variable starts and the value ends, the variable, and the value unless that is a call.
Assignment = tuple[int, int, bytes, bytes]

# It reads code backwards, because a pattern that starts at a bracket is found fastest.
_CALLEE = rb"\(\s*+((?:%b++(?:\s*+\.\s*+%b*+)*+)?)" % (NAME, NAME)
_BRACKETS = re.compile(rb"\)(?:[^()]*+%b)?|%b" % (_CALLEE, _CALLEE))


@dataclass
class Skimmed:
    calls: Calls = field(default_factory=dict)
    assignments: list[Assignment] = field(default_factory=list)


def calls_in(code: bytes, start: int, end: int, keywords: frozenset[bytes]) -> Calls | None:
    """None if its brackets do not pair off. `code` has no comments, and nothing in its strings."""
    calls: Calls = {}
    unopened: list[int] = []
    for found in _BRACKETS.finditer(code[start:end][::-1]):
        after, before = found.span()
        group = found.lastindex
        if not group:
            unopened.append(after)
            continue
        if group == 2:
            if not unopened:
                return None
            after = unopened.pop()
        if (callee := found[group][::-1]) and callee not in keywords:
            calls[end - before] = end - after, callee
    return None if unopened else calls
