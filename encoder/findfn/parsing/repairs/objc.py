"""Objective-C: Apple's macros, conditional compilation, and the scopes of Objective-C++."""

import re

from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.branches import REST, flatten
from findfn.parsing.repairs.draft import COMMENT, STRING, Draft, closing

_PROSE = re.compile(rb"%b|%b|\n[ \t]*#%b" % (COMMENT, STRING, REST), re.DOTALL)
_ENUM = re.compile(rb"typedef\s+(?:NS|CF)_(?:\w*ENUM|OPTIONS)\s*\([\w ]+,\s*(\w+)\s*\)")
_ANNOTATION = re.compile(
    rb"\b(?:(?:NS|CF|API|UI)_[A-Z_]+|[A-Z_]*(?:DEPRECATED|AVAILABLE)[A-Z_]*"
    rb"|[A-Z]+_(?:EXPORT|EXTERN)|__deprecated(?:_msg)?)\b(\()?"
)
_MAX_ARGUMENTS_LENGTH = 1000
_SCOPE = re.compile(rb"::(?<=\w::)(?=\w)")


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    flatten(draft)
    code = draft.code
    for found in _ANNOTATION.finditer(code):
        start, end = found.span()
        if found[1]:
            end = closing(code, end - 1, end + _MAX_ARGUMENTS_LENGTH)
        draft.erase(start, max(start, end))
    for found in _ENUM.finditer(code):
        draft.erase(*found.span())
        draft.put(found.start(), b"enum")
        draft.put(found.start(1), found[1])
    for found in _SCOPE.finditer(code):
        draft.put(found.start(), b"__")
    return draft.reading()
