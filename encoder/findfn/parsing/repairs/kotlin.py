"""Kotlin: annotations, soft keywords and line breaks that the grammar misreads."""

import re

from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.draft import COMMENT, STRING, Draft, closing

_MAX_LINE, _MAX_PARAMETERS = 300, 20_000
# A template such as `${f("a")}` may hold quotes.
_PROSE = re.compile(
    rb'%b|""".*?"""+|"(?:[^"\\\n$]++|\\.|\$\{[^{}\n]*\}|\$)*+"|%b|`[^`\n]*`' % (COMMENT, STRING),
    re.DOTALL,
)
_ANNOTATION = re.compile(rb"@(?<![\w@]@)(?!file:)[\w.:]++")
_DECLARATION = re.compile(
    rb"\s*+(?:[a-z]++\s++){0,6}?(?:fun|class|object|interface|va[lr]|typealias)\b"
)
_NEXT_ANNOTATION = re.compile(rb"\s*+@[\w.:]++")
_SOFT_KEYWORD = re.compile(
    rb"\b(?:[gs]et|value|data|open|enum|inner|actual|expect|annotation|sealed|operator|dynamic"
    rb"|final|const|external|internal|public|private|protected|abstract|override|inline|infix"
    rb"|suspend|companion|constructor|init|where|import|by|out|field|property|file|param)\b"
    rb"(?=[ \t]*(?:[-+*/%]?=|[.\[,)]|\?[.:]|!!|\+\+|--|!=))"
)
# A call of `get` or `set` that is no accessor.
_CALL = re.compile(rb"\n[ \t]*+([gs])et\((?:[^()]++|\([^()]*+\))*+\)(?!\s*[{=:])")
# A statement that starts with a bracket, and is no call of the line above.
_BRACKET_FIRST = re.compile(rb"[\w)}\"][ \t]*+\n\s*( )\(")
_PRIMARY_CONSTRUCTOR = re.compile(
    rb"class (?<!\wclass )\w+(?:<[^\n{(]*>)?([ \t]*+(?:@[\w.]+[ \t]*+)*+\n"
    rb"(?:\s|@[\w.]+(?:\([^()]*\))?|public|internal|protected|private|actual)*+(?:constructor\s*)?)\("
)
# The grammar wants a line end or a semicolon after the last member of a class.
_ONE_LINE_CLASS = re.compile(rb"\b(?:class|object|interface)\b[^\n{}]{0,300}\{(?=[^\n]{0,300}\})")
_CONTEXT = re.compile(rb"\n[ \t]*(context\([^()\n]*\))(?=\s*(?:@|[a-z]+ ))")


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    code = draft.code
    _mend_annotations(draft)
    for found in _PRIMARY_CONSTRUCTOR.finditer(code):
        draft.blank(found.start(1), closing(code, found.end() - 1, found.end() + _MAX_PARAMETERS))
    root = draft.parse()
    if not root.has_error:
        return Parsed(root, None)
    for found in _SOFT_KEYWORD.finditer(code):
        draft.put(found.start(), b"_")
    for found in _CALL.finditer(code):
        draft.put(found.start(1), b"_")
    for found in _BRACKET_FIRST.finditer(code):
        if draft.text[found.end() - 1] == ord("("):
            draft.put(found.start(1), b";")
    for found in _CONTEXT.finditer(code):
        draft.blank(*found.span(1))
    for found in _ONE_LINE_CLASS.finditer(code):
        end = closing(code, found.end() - 1, found.end() + _MAX_LINE)
        if code[end - 2 : end] == b" }" and code[found.end() : end - 1].strip():
            draft.put(end - 2, b";")
    return draft.reading()


def _mend_annotations(draft: Draft) -> None:
    """They can turn the declaration below into an expression, which a modifier cannot."""
    code, end = draft.code, 0
    while first := _ANNOTATION.search(code, end):
        found: re.Match[bytes] | None = first
        while found:
            end = found.end()
            if code.startswith(b"(", end):
                end = closing(code, end) or len(code)
            found = _NEXT_ANNOTATION.match(code, end)
        if _DECLARATION.match(code, end):
            draft.blank(first.start(), end)
            if len(first[0]) >= len(b"open"):
                draft.put(first.start(), b"open")
