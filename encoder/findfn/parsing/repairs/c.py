"""C and C++: brackets show where each declaration lies, whatever macros it holds.

Each is rewritten into a plain form before parsing, and the tree is then checked against them.
"""

import re

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.branches import REST, flatten
from findfn.parsing.repairs.c_bodies import Body, skim
from findfn.parsing.repairs.c_declarations import Opens, mend_opening, mend_statement, mend_tail
from findfn.parsing.repairs.c_heads import Head
from findfn.parsing.repairs.draft import COMMENT, STRING, Draft, closing, spaces

_PROSE = re.compile(
    rb'%b|"(?<=R")(\w*)\(.*?(?:\)\1"|\Z)|%b|\n[ \t]*#%b(?:\n#%b)*+' % (COMMENT, STRING, REST, REST),
    re.DOTALL,
)
_COMMENT = re.compile(COMMENT + b"|" + STRING)
_CALL = re.compile(
    rb"(?<![\w.>])(?!(?:if|for|while|switch|return|sizeof)\b)[A-Za-z_]\w*+(?:(?:\.|->)[A-Za-z_]\w*+)*+\([^\n]{2}"
)
_STOP = re.compile(rb"[{};]")
_OLD_STYLE = re.compile(rb"\([\w\s,]+\)\s*\w[^;{}]*+;(?:[^;{}]{1,200};){0,30}?\s*\{")
_OLD_STYLE_START = re.compile(rb"\(\s*\w++(?:\s*+,\s*+\w++)*+\s*+\)\s*+\w")
_PLAIN_FUNCTION = re.compile(
    rb"\s*+(?:(?:static|inline|const|unsigned|struct|enum) )*+(?!__|template|typedef)[a-z]\w*+[ \n]\**+"
    rb"(?!operator)_*+[a-z]\w*+\((?:[^_()]++|\B_|_(?!_))*+\)\s*+"
)
_PLAIN_VALUE = re.compile(rb"\s*+(?:(?:static|const|struct) )++\w++ [a-z]\w*+(?:\[\w*\])? =\s*+")
_PLAIN_STRUCT = re.compile(rb"\s*+(?:typedef )?struct(?: [a-z]\w*+)?\s*+")
_NEXT_INITIALISER = re.compile(rb"\s*+,.*[\w>]\s*+", re.DOTALL)
_SECOND_WORD_AFTER_STAR = re.compile(rb"\*\s*\w+\s+\w")
_FRAMES = {Opens.FUNCTION: b"T f()%b", Opens.FIELDS: b"struct s%b;", Opens.ENUM: b"enum e%b;"}


class _UnbalancedError(Exception):
    pass


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    flatten(draft)
    _uncomment_macros(draft)
    try:
        bodies = _rewrite(draft)
    except _UnbalancedError:
        return draft.reading()
    skimmed = skim(draft, bodies) if language.name == "c" else None
    root = draft.parse()
    if lost := _lost(root, bodies):
        for opens, start, end in lost:
            if not _holds_alone(draft, opens, start, end):
                # Even a directive can spoil a table.
                (draft.erase if opens is Opens.VALUE else draft.blank)(start + 1, end - 1)
                if opens is Opens.FUNCTION:
                    _restore_calls(draft, start, end - 1)
        root = draft.parse()
    return Parsed(root, bytes(draft.text) if lost and _lost(root, bodies) else None, skimmed)


def _uncomment_macros(draft: Draft) -> None:
    """The grammars end a macro at a comment in the middle of it."""
    for offset, run in draft.directives:
        for found in _COMMENT.finditer(run) if b"\\\n" in run else ():
            rest = run[found.end() : run.find(b"\n", found.end())]
            if found[0].startswith(b"/*") and rest.endswith(b"\\"):
                draft.put(offset + found.start(), spaces(found[0]).replace(b" \n", b"\\\n"))


def _restore_calls(draft: Draft, start: int, end: int) -> None:
    for call in _CALL.finditer(draft.code, start, end):
        if b"/" not in draft.text[call.end() - 2 : call.end()]:
            draft.put(call.start(), call[0][:-2] + b");")


def _lost(root: Node, bodies: list[Body]) -> list[Body]:
    return [body for body in bodies if not _holds(root, *body)] if root.has_error else []


def _rewrite(draft: Draft) -> list[Body]:
    """Returns the braces that hold no declarations, such as those of functions and tables."""
    code, is_c = draft.code, draft.language.name == "c"
    bodies: list[Body] = []
    scopes: list[Opens] = []
    start = position = depth = 0
    # Whether what comes before the next `;` finishes a type or a value.
    is_tail = False
    while stop := _STOP.search(code, position):
        at, mark = stop.start(), stop[0]
        is_initialiser = position > start and _NEXT_INITIALISER.fullmatch(code, position, at)
        depth += code.count(b"(", position, at) - code.count(b")", position, at)
        position = at + 1
        if depth < 0:
            raise _UnbalancedError
        if depth:
            continue
        head = Head(draft, start, at, in_class=Opens.CLASS in scopes[-1:])
        if mark == b"}":
            if not scopes:
                raise _UnbalancedError
            if not is_tail:
                draft.blank(start, at)
            is_tail = scopes.pop() is Opens.CLASS
        elif mark == b";":
            if is_tail:
                mend_tail(head)
            elif is_c and (brace := _old_style_body(code, start, position)):
                position = brace
                continue
            else:
                mend_statement(head)
            is_tail = False
        else:
            if is_initialiser:
                opens = Opens.PART_OF_HEAD
            else:
                opens = _plain(code, start, at, is_c) or mend_opening(head, is_tail)
            if opens in (Opens.CLASS, Opens.NAMESPACE):
                scopes.append(opens)
                is_tail = False
            else:
                if not (position := closing(code, at)):
                    raise _UnbalancedError
                if opens is Opens.PART_OF_HEAD:
                    continue
                if opens is Opens.UNKNOWN:
                    draft.blank(start, position)
                    start, is_tail = position, False
                    continue
                bodies.append((opens, at, position))
                is_tail = opens is not Opens.FUNCTION
        start = position
    if scopes or depth + code.count(b"(", position) != code.count(b")", position):
        raise _UnbalancedError
    draft.blank(start, len(code))
    return bodies


def _plain(code: bytes, start: int, end: int, is_c: bool) -> Opens | None:
    """Most heads need no rewriting, and one match tells that much sooner than their tokens."""
    if _PLAIN_FUNCTION.fullmatch(code, start, end):
        return None if _SECOND_WORD_AFTER_STAR.search(code, start, end) else Opens.FUNCTION
    if _PLAIN_VALUE.fullmatch(code, start, end):
        return Opens.VALUE
    return Opens.FIELDS if is_c and _PLAIN_STRUCT.fullmatch(code, start, end) else None


def _old_style_body(code: bytes, start: int, end: int) -> int:
    """Where the body starts, if this statement begins a function in the style of K&R."""
    first = _OLD_STYLE_START.search(code, start, end)
    whole = first and _OLD_STYLE.match(code, first.start())
    return whole.end() - 1 if whole else 0


def _holds(root: Node, opens: Opens, start: int, end: int) -> bool:
    brace = root.descendant_for_byte_range(start, start + 1)
    body = brace and brace.parent
    if body is None or body.byte_range != (start, end) or body.is_error:
        return False
    owner = body.parent if opens is Opens.FUNCTION else None
    return not body.children[-1].is_missing and (not owner or owner.type == "function_definition")


def _holds_alone(draft: Draft, opens: Opens, start: int, end: int) -> bool:
    frame = _FRAMES.get(opens, b"T v=%b;")
    # What is misread often shows only in the code after it.
    root = grammar.parse(frame % draft.text[start:end] + b"\nT g(){}\n", draft.language)
    offset = frame.index(b"%")
    return _holds(root, opens, offset, offset + end - start)
