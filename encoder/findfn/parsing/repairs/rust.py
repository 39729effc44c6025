"""Rust: to the grammar, the items in `cfg_if! { ... }` and the like are mere tokens."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.draft import COMMENT, Draft, closing

_PROSE = re.compile(
    rb"""%b|\bb?r(\#*)".*?(?:"\1|\Z)|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]|\\.)'""" % COMMENT,
    re.DOTALL,
)
_MAX_DEPTH = 6
_MACRO_LINE = re.compile(rb"\n[ \t]*+(?!macro_rules)[\w:]++!\s*[{(\[]")
_ITEM = re.compile(rb"\b(?:fn|struct|enum|union|trait|type|const|static|macro_rules!)\s+\w")
_HOLDS_ITEMS = ("expression_statement", "mod_item", "impl_item", "trait_item", "declaration_list")
_CONDITION = re.compile(rb"(?:\b(?:else\s+)?if\s*#\[[^\]]*\]|\belse|=>)\s*\{|\{")
# `static ref` in `lazy_static!`, and `struct Mode: u32 {` in `bitflags!`.
_EXTRA = re.compile(rb"\bstatic\s+(ref)\b")
_FLAGS = re.compile(rb"\bstruct\s+\w+(\s*:\s*\w+\s*)\{")
_FUNCTION = re.compile(
    rb"(?:\b(?:pub(?:\([\w ]+\))?|async|unsafe|const)\s+){0,4}\bfn\s+\w+([^{};]{2,2000})\{"
)


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    root, broken, _ = draft.reading()
    for _ in range(_MAX_DEPTH if _MACRO_LINE.search(b"\n" + source) else 0):
        macros = [macro for macro in _macros(root) if _ITEM.search(macro.text or b"")]
        if not sum(_unwrap(draft, macro) for macro in macros):
            break
        root, broken, _ = draft.reading()
    return Parsed(root, broken)


def _macros(root: Node) -> Iterator[Node]:
    """Those outside functions."""
    pending = [root]
    while pending:
        for node in pending.pop().named_children:
            if node.type == "macro_invocation":
                yield node
            elif node.type in _HOLDS_ITEMS:
                pending.append(node)


def _unwrap(draft: Draft, macro: Node) -> bool:
    code, (start, end) = draft.code, macro.byte_range
    inside = range(macro.children[-1].start_byte + 1, end - 1)
    if not _ITEM.search(code, inside.start, inside.stop):
        return False
    before = draft.text[start:end]
    draft.blank(start, inside.start)
    draft.blank(inside.stop, end)
    position = inside.start
    while found := _CONDITION.search(code, position, inside.stop):
        close = closing(code, found.end() - 1) or end
        position = close if found[0] == b"{" else found.end()
        if found[0] != b"{":
            draft.blank(
                max(code.rfind(b"\n", start, position), start)
                if found[0].startswith(b"=")
                else found.start(),
                position,
            )
            draft.blank(close - 1, close)
    for found in _EXTRA.finditer(code, start, end):
        draft.blank(*found.span(1))
    for found in _FLAGS.finditer(code, start, end):
        draft.blank(*found.span(1))
        draft.blank(found.end(), closing(code, found.end() - 1) - 1)
    if grammar.parse(draft.text[start:end] + b"\n", draft.language).has_error:
        draft.text[start:end] = before
        return _keep_functions(draft, start, end)
    return True


def _keep_functions(draft: Draft, position: int, end: int) -> bool:
    """In a macro with a syntax of its own, only `fn name ... { }` is understood."""
    code, start = draft.code, position
    while found := _FUNCTION.search(code, position, end):
        draft.blank(position, found.start())
        draft.blank(*found.span(1))
        if (brackets := code.find(b"(", *found.span(1))) >= 0:
            draft.put(brackets, b"(")
            draft.put(code.rfind(b")", *found.span(1)), b")")
        position = closing(code, found.end() - 1) or end
    if position > start:
        draft.blank(position, end)
    return position > start
