"""Git's globs as regular expressions over bytes.

Glob libraries differ from git on braces, POSIX classes or malformed patterns.
"""

import re

_MEMBER = rb"\[:[^\]]{0,20}:\]|(?:\\.|[^\\])(?:-(?:\\.|[^\]\\]))?"
_TOKEN = re.compile(rb"(?s)\*+|\\.|\[[!^]?+(?>%s)(?:(?!\])(?:%s))*+\]|." % (_MEMBER, _MEMBER))
_RANGE = re.compile(rb"(?s)\\?(.)(?:-\\?(.))?")
_CLASSES = {
    b"[:alnum:]": rb"0-9A-Za-z",
    b"[:alpha:]": rb"A-Za-z",
    b"[:blank:]": rb" \t",
    b"[:cntrl:]": rb"\0-\x1f\x7f",
    b"[:digit:]": rb"0-9",
    b"[:graph:]": rb"!-~",
    b"[:lower:]": rb"a-z",
    b"[:print:]": rb" -~",
    b"[:punct:]": rb"!-/:-@\[-`{-~",
    b"[:space:]": rb" \t\n\r",
    b"[:upper:]": rb"A-Z",
    b"[:xdigit:]": rb"0-9A-Fa-f",
}


def translate(glob: bytes) -> bytes:
    """An expression without groups, for `re.DOTALL`. A malformed glob matches nothing."""
    segments: list[list[bytes]] = [[]]
    for match in _TOKEN.finditer(glob):
        token = match[0]
        if token in (b"[", b"\\"):
            return b"(?!)"
        if token in (b"/", b"\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    *folders, name = segments
    runs: list[list[bytes]] = [[]]
    for folder in folders:
        if _is_globstar(folder):
            runs.append([])
        else:
            runs[-1].append(_segment(folder) + b"/")
    if _is_globstar(name):
        runs.append([])
    runs[-1].append(_segment(name))
    return _join(runs, rb"(?:[^/]*/)*")


def _is_globstar(tokens: list[bytes]) -> bool:
    return len(tokens) == 1 and tokens[0].startswith(b"**")


def _segment(tokens: list[bytes]) -> bytes:
    runs: list[list[bytes]] = [[]]
    for token in tokens:
        if token.startswith(b"*"):
            runs.append([])
        elif token.startswith(b"["):
            runs[-1].append(_bracket(token[1:-1]))
        else:
            runs[-1].append(b"[^/]" if token == b"?" else re.escape(token[-1:]))
    return _join(runs, b"[^/]*")


def _join(runs: list[list[bytes]], star: bytes) -> bytes:
    """Each star but the last takes the least that it can, for good, so matching never explodes."""
    first, *rest = map(b"".join, runs)
    if not rest:
        return first
    return first + b"".join(b"(?>%s?%s)" % (star, run) for run in rest[:-1]) + star + rest[-1]


def _bracket(body: bytes) -> bytes:
    is_negated = body.startswith((b"!", b"^"))
    members = b""
    for member in re.findall(_MEMBER, body[is_negated:], re.DOTALL):
        if ends := _RANGE.fullmatch(member):
            low, high = ends[1], max(ends.groups(b""))
            members += rb"\x%02x-\x%02x" % (ord(low), ord(high))
        elif member in _CLASSES:
            members += _CLASSES[member]
        else:
            return b"(?!)"
    return b"(?!/)[%s%s]" % (b"^" * is_negated, members)
