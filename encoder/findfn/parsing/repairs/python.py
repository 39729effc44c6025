"""Python: skim the bodies that hold only calls and plain assignments."""

import keyword
import re

from findfn.parsing import grammar
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.draft import spaces
from findfn.parsing.skimming import NAME, Skimmed, calls_in

_STRING = rb'"(?:""(?:[^"\\]++|\\.|"(?!""))*+(""")?|(?:[^"\\\n]++|\\.)*+(")?)'
_PROSE = re.compile(rb"#[^\n]*+|\\\n|%b|%b" % (_STRING, _STRING.replace(b'"', b"'")), re.DOTALL)
# Its head and doc string, and then the lines that are indented below it.
_FUNCTION = re.compile(
    rb"\n([ \t]*+)(?:async )?def [^(\n]++\((?:[^()]++|\([^()]*+\))*+\)[^:\n]*+: *+"
    rb'(?:\s++\w{0,2}"++ *+(?=\n))?+(?=((?:(?:\n[ \t]*+(?=\n))*+\n\1[ \t].*)++))'
)
# What needs the tree: definitions, patterns, and the strings that `_hide` cannot judge.
_SIGNS = (b"def ", b"class ", b"lambda", b"case ", b"?")
_TEMPLATE = re.compile(rb"(?i)(?<=[ft])|(?<=[ft]r)")
_VARIABLE = rb"(?:%b++\.)?%b++" % (NAME, NAME)
# Of a call or a name, and no keyword argument. Without a variable, it is an annotation.
_ASSIGNMENT = re.compile(
    rb"\n[ \t]*+(?:(%b) *+= *+)++(?:([\w.\x80-\xff]++\()|(%b++) *+(?=\n|\Z)(?!\s*+[),]))"
    rb"|\n[ \t]*+%b: *+\S" % (_VARIABLE, NAME, _VARIABLE)
)
_ALIAS = re.compile(rb"\) ++as ++(%b)" % _VARIABLE)
_STATEMENT_END = re.compile(rb" *+(?:;|\n(?!\s*+[),]))")
_KEYWORDS = frozenset(map(str.encode, keyword.kwlist))


def read(source: bytes, language: Language) -> Parsed:
    code, text, skimmed = _PROSE.sub(_hide, source), bytearray(source), Skimmed()
    # Where tabs and spaces may mix, only the parser knows where a body ends.
    for function in _FUNCTION.finditer(code) if b"\n\t" not in code else ():
        start, body = function.start(2), function[2].rstrip()
        first, end = start + len(body) - len(body.lstrip()), start + len(body)
        if end - first > 1 and _skim(code, start, body, skimmed):
            # An empty tuple keeps its ends where they were.
            text[first:end] = b"(%b)" % spaces(source[first + 1 : end - 1])
    root = grammar.parse_as(text, source, language)
    return Parsed(root, bytes(text) if root.has_error else None, skimmed)


def _hide(found: re.Match[bytes]) -> bytes:
    """Spaces for a comment, quotes for a string, and `?` for one that is open or may hold a call."""
    text, start = found[0], found.start()
    if not found.lastindex:
        return (b" " if text[0] in b"#\\" else b"?") * len(text)
    may_call = text.find(b"(") > 0 and _TEMPLATE.match(found.string, start)
    return (b"?" if may_call else b'"') * len(text)


def _skim(code: bytes, start: int, body: bytes, skimmed: Skimmed) -> bool:
    """False if the body needs the tree."""
    end = start + len(body)
    is_balanced = body.count(b"[") == body.count(b"]") and body.count(b"{") == body.count(b"}")
    if not is_balanced or max(map(body.find, _SIGNS)) >= 0:
        return False
    if (calls := calls_in(code, start, end, _KEYWORDS)) is None:
        return False
    assignments = []
    for found in _ASSIGNMENT.finditer(code, start, end):
        variable, _, value = found.groups()
        if not variable:
            return False
        if value:
            assignments.append((found.start(1), found.end(3), variable, value))
        elif (stop := calls.get(found.start(2))) and _STATEMENT_END.match(code, stop[0]):
            assignments.append((found.start(1), stop[0], variable, b""))
    for alias in _ALIAS.finditer(code, start, end):
        assignments.append((alias.start(1), alias.start() + 1, alias[1], b""))
    skimmed.calls |= calls
    skimmed.assignments += assignments
    return True
