"""Flow: the parts of its annotations that TypeScript lacks."""

import re

from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.draft import COMMENT, Draft, closing

_PROSE = re.compile(
    rb"""%b|`(?:[^`\\]++|\\.)*+`|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""" % COMMENT,
    re.DOTALL,
)
# Group 1 of each is blanked.
_EXTRAS = [
    re.compile(pattern)
    for pattern in (
        rb"(%checks)",
        rb"\b(opaque) type\b",
        rb"\bimport (typeof)\b",
        # The bound in `<T: Item>`, variance, and the end of an inexact object type.
        rb"(?:<|, )[+-]?[A-Z]\w*(: ?[\w.$]+(?:<[^<>\n]*>)?|: ?\{[^{}\n]*\})(?=>|, [A-Z]| =)",
        rb"[\n{,;<][ \t]*+([+-])(?=[\w$]+\??:|\[\w+:|[A-Z]\w*[,>])",
        rb"(\.\.\.)(?=\s*\|?\})",
        # A cast.
        rb"(?<![\w>])\([\w.$]+(: any)\)(?!\s*(?:=>|[{:]))",
        # The parameters of a function type, which need no names.
        rb": (\??(?:\([^()]*\)|\w+) =>) (?=void|mixed|boolean|string|number|[A-Z]\w*[,)<])",
    )
]
_ANY_TYPE = re.compile(rb"[<,] ?(\*)(?=[,>])")
_COMPONENT = re.compile(rb"\bcomponent (?=[A-Z]\w*[(<])")
_ALIAS = re.compile(rb"\btype \w+(?:<[^=\n]*>)? = (?=\{)")


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    for extra in _EXTRAS:
        for found in extra.finditer(draft.code):
            draft.blank(*found.span(1))
    for found in _ANY_TYPE.finditer(draft.code):
        draft.put(found.start(1), b"T")
    for found in _COMPONENT.finditer(draft.code):
        draft.put(found.start(), b"function ")
    end = 0
    while alias := _ALIAS.search(draft.code, end):
        if not (end := closing(draft.code, alias.end())):
            break
        draft.blank(alias.end() + 1, end - 1)
    return draft.reading()
