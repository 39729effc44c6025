"""Tell what a C or C++ head declares, and write types and values plainly."""

import re
from enum import Enum, auto

from findfn.parsing.repairs.c_functions import function_name, mend_function
from findfn.parsing.repairs.c_heads import Head
from findfn.parsing.repairs.c_tokens import BUILT_IN, SPECIFIERS

_TYPE_KEYWORDS = (b"struct", b"class", b"union", b"enum")
_DEFINES = re.compile(rb"=|\b(?:typedef|using)\b|\(\s*[\d\"]")
_VARIABLE = re.compile(rb"\s*+(?:(?:static|extern|const|struct) )*+[\w:<>]++[ *&]++\w++")
_NAMESPACE = re.compile(rb"\s*+(?:export|[A-Z_]*(?:NAMESPACE|EXTERN_C)\w*+(?:\([\w:]*\))?)\s*+")
_PURE = re.compile(rb"=\s*0\s*$")
# The calling convention in `typedef int (WINAPI *hook)(int)`.
_CONVENTION = re.compile(rb"\(\s*(\w+)\s*\*\s*\w+\s*\)\s*\(")


class Opens(Enum):
    """What a brace opens."""

    FUNCTION = auto()
    NAMESPACE = auto()
    CLASS = auto()
    FIELDS = auto()
    ENUM = auto()
    VALUE = auto()
    # As in `Point() : x{0} {`.
    PART_OF_HEAD = auto()
    UNKNOWN = auto()


def mend_opening(head: Head, is_tail: bool) -> Opens:
    tokens = head.tokens
    words = [token.text for token in tokens]
    if not tokens:
        return Opens.UNKNOWN
    if words[-1] == b"=":
        mend_tail(head) if is_tail else _mend_value(head)
        return Opens.VALUE
    if b"namespace" in words:
        # Its name too, but no macro after that.
        at = end = words.index(b"namespace")
        while end + 1 < len(words) and (end == at or b"::" in words[end : end + 2]):
            end += 1
        head.keep([tokens[at], *(t for t in tokens[at + 1 : end + 1][-1:] if t.is_word)])
        return Opens.NAMESPACE
    if _NAMESPACE.fullmatch(head.text):
        head.draft.blank(head.start, head.end)
        return Opens.NAMESPACE
    if words[-2:-1] == [b"extern"] and words[-1].startswith(b'"'):
        head.keep(tokens[-2:])
        return Opens.NAMESPACE
    name = function_name(head)
    keyword = next((i for i, word in enumerate(words) if word in _TYPE_KEYWORDS), None)
    if keyword is not None and b";" not in words:
        is_returned = name and name > keyword + 1 and (tokens[name].rank > 1 or b"*" in words)
        if not is_returned and b"(" not in words[keyword:]:
            return _mend_type(head, keyword)
    if name is None:
        if b"(" in words:
            return Opens.FUNCTION
        is_value = len(tokens) > 1 and head.draft.language.name != "c"
        return Opens.VALUE if is_value else Opens.UNKNOWN
    last = tokens[-1]
    is_member = b":" in words[name:] and words[-2] in (b":", b",") and not last.arguments
    if (is_member and last.is_word) or (last.text == b"requires" and b"requires" in words[:-1]):
        return Opens.PART_OF_HEAD
    mend_function(head, name)
    return Opens.FUNCTION


def mend_statement(head: Head) -> None:
    """Prototypes and calls of macros give no unit, and only mislead the parser."""
    draft, start, end = head.draft, head.start, head.end
    text = draft.code[start:end]
    if not _DEFINES.search(text):
        if head.in_class and b"(" not in text:
            head.first(len(head.tokens) - 1)
        elif not _VARIABLE.fullmatch(text):
            draft.blank(start, end + 1)
        return
    tokens = head.tokens
    words = [token.text for token in tokens]
    if keyword := next((t for t in tokens if t.text in (b"typedef", b"using")), None):
        if b"template" not in words:
            draft.blank(start, keyword.start)
        if keyword.text == b"typedef":
            _mend_typedef(head)
    elif _is_constructed(head):
        head.first(len(tokens) - 1)
    elif (name := function_name(head)) is not None and tokens[name].rank > 1:
        if head.in_class and _PURE.search(text) and words[-1] == b"=":
            head.end = tokens[-1].start
            mend_function(head, name)
        elif tokens[name].takes_parameters or head.in_class:
            draft.blank(start, end + 1)
    elif words[-1:] == [b"="]:
        _mend_value(head)
    else:
        draft.blank(start, end + 1)


def _is_constructed(head: Head) -> bool:
    """As in `const Path ROOT("/")`."""
    if len(head.tokens) < 2 or head.in_class or head.draft.language.name == "c":
        return False
    type_, name = head.tokens[-2:]
    is_type = type_.is_word and not type_.arguments and type_.text not in SPECIFIERS
    return is_type and not type_.is_macro and name.has_literal


def _mend_typedef(head: Head) -> None:
    *others, last = head.tokens
    is_named_already = len(others) > 2 and others[-1].text != b"*"
    if is_named_already and last.is_macro and last.arguments and not last.takes_parameters:
        head.draft.blank(last.start, head.end)
    for found in _CONVENTION.finditer(head.draft.code, head.start, head.end):
        head.draft.blank(*found.span(1))


def mend_tail(head: Head) -> None:
    """What follows a type's fields, as in `} PACKED header_t;`."""
    if head.end - head.start > 1:
        words = [token for token in head.tokens if token.is_word]
        has_name = any(not token.is_macro for token in words)
        for token in words:
            if token.is_attribute or (token.is_macro and has_name and b"," not in head.text):
                head.draft.blank(token.start, token.stop)


def _mend_type(head: Head, index: int) -> Opens:
    draft, tokens = head.draft, head.tokens
    keyword, before = tokens[index], tokens[head.past_templates(index) : index]
    after = tokens[index + 1 :]
    after = after[: next((i for i, t in enumerate(after) if t.text == b":"), len(after))]
    names = [
        token
        for token in after
        if token.is_word and not token.arguments
        if token.text not in (b"final", b"sealed", b"__packed", *_TYPE_KEYWORDS)
    ]
    name = next((t for t in reversed(names) if not t.is_macro), names[-1] if names else None)
    draft.blank(keyword.end, name.start if name else head.end)
    if name:
        draft.blank(name.end, head.end)
    macros = [t for t in before if t.text not in SPECIFIERS and t.text != b"typedef"]
    for token in macros:
        draft.blank(token.start, token.stop)
    if (
        before
        and macros == before
        and b"\n" not in draft.code[before[0].start : before[0].start + 6]
    ):
        # The type starts where its macro does, under its comment.
        draft.blank(keyword.start, keyword.end)
        draft.put(before[0].start, keyword.text)
    if keyword.text == b"enum":
        return Opens.ENUM
    return Opens.FIELDS if draft.language.name == "c" else Opens.CLASS


def _mend_value(head: Head) -> None:
    draft, tokens = head.draft, head.tokens[:-1]
    if not tokens or any(token.text in (b",", b"using") for token in tokens):
        return
    first = head.past_templates(len(tokens) - 1)
    tokens = tokens[first:]
    words = [
        token
        for i, token in enumerate(tokens)
        if token.is_word and token.text not in SPECIFIERS and token.text not in _TYPE_KEYWORDS
        if not (token.text in BUILT_IN and i and tokens[i - 1].text in BUILT_IN)
    ]
    if len(words) < 3 and not any(word.arguments for word in words):
        return
    names = [word for word in words[1:] if not word.arguments and word.text not in BUILT_IN]
    names = [word for word in names if not word.is_attribute] or names
    if not names or any(token.text.startswith(b"(") for token in tokens):
        return
    name = names[-1]
    if name.is_macro and len(names) > 1 and not words[0].is_macro and not names[-2].is_macro:
        name = names[-2]
    start = tokens[0].start
    draft.blank(start, name.start)
    is_static = any(token.text == b"static" for token in tokens)
    has_room = b"\n" not in draft.code[start : start + 8]
    draft.put(start, b"static T" if is_static and has_room else b"T")
    draft.blank(name.end, head.tokens[-1].start)
