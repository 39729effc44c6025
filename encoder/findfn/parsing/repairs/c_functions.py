"""Find a C or C++ function's name among its macros, and write its head plainly."""

import re

from findfn.parsing.repairs.c_heads import GAP, Head
from findfn.parsing.repairs.c_tokens import BUILT_IN, SPECIFIERS, Token

_ARGUMENT = re.compile(rb"[(,]\s*(?:(\"+)|([A-Za-z_]\w*)(?=\s*[,()]))")
_IN_SUITE = re.compile(rb"(?!.*_CASE).*(?:TEST|METHOD|BENCHMARK|Test)")
# The annotations in `char __user *name` and `Node* NONNULL node`.
_ANNOTATION = re.compile(rb"(?<=[*&])\s*\w+(?=\s+[A-Za-z_])|(?<=\w )__[a-z_]+(?= +[*\w])")


def function_name(head: Head) -> int | None:
    best = None
    tokens = head.tokens
    for i, token in enumerate(tokens):
        if token.text in (b":", b"->", b"requires") and best is not None:
            if tokens[best].rank > 1 and not tokens[i - 1].is_access:
                break
        elif token.is_access:
            best = None
        elif token.rank and (best is None or _score(head, i) >= _score(head, best)):
            best = i
    return best


def _score(head: Head, i: int) -> tuple[bool, int, bool]:
    """Of two calls the name is the one by the body, that looks least like a macro."""
    token, before = head.tokens[i], head.tokens[max(i - 1, 0)]
    is_near = not GAP.search(head.draft.code, token.stop, head.tokens[-1].start)
    return is_near or token.rank > 3, token.rank, not before.arguments


def mend_function(head: Head, index: int) -> None:
    draft, tokens = head.draft, head.tokens
    name, before = tokens[index], tokens[head.past_templates(index) : index]
    start = before[0].start if before else name.start
    is_typed = any(token.text not in SPECIFIERS for token in before)
    if _mend_macro(head, name, start, is_typed):
        return
    colon = next((token for token in tokens[index:] if token.text == b":"), None)
    keeps_initialisers = colon and not is_typed
    draft.blank(name.stop, colon.start if colon and keeps_initialisers else head.end)
    if name.start - start > 1 and not keeps_initialisers:
        draft.blank(start, name.start)
        draft.put(start, b"T")
        # As one word, `operator bool` or `~Cart` can follow a type.
        own = name.own_name_start
        if draft.code.startswith((b"operator", b"~"), own):
            draft.put(own, re.sub(rb"[^\n\w]", b"_", draft.code[own : name.end]))
    elif draft.language.name == "c":
        draft.blank(name.end, name.stop)
        draft.put(name.stop - len(name.arguments), b"*f")
        return
    opening = name.stop - len(name.arguments)
    if b"(" in name.arguments[1:] or b";" in head.text:
        draft.blank(opening + 1, name.stop - 1)
    for found in _ANNOTATION.finditer(draft.code, opening, name.stop):
        draft.blank(*found.span())


def _mend_macro(head: Head, macro: Token, start: int, is_typed: bool) -> bool:
    """Write `TEST(Suite, Name)` as `T f[Suite.Name]`, which the query knows."""
    draft, opening = head.draft, macro.stop - len(macro.arguments)
    is_wrapper = draft.code[macro.stop : head.end].lstrip().startswith(b"(")
    may_be_constructor = head.in_class and not (macro.is_macro and b"_" in macro.text)
    if b":" in macro.text or b";" in head.text or macro.text.startswith(b"operator"):
        return False
    if not is_wrapper and (may_be_constructor or macro.takes_parameters):
        return False
    if is_typed and not (is_wrapper or macro.is_macro):
        return False
    found = [
        argument
        for argument in _ARGUMENT.finditer(draft.code, opening, macro.stop)
        if argument[2] not in BUILT_IN
    ][:2]
    room = draft.code.find(b"\n", start, opening)
    if not found or (opening if room < 0 else room) - start < 3:
        return False
    spans = [argument.span(argument.lastindex or 0) for argument in found]
    if found[0][1] or (found[-1][1] and not is_typed):
        spans = [spans[0 if found[0][1] else -1]]
    elif found[-1][1] or not _IN_SUITE.match(macro.text):
        del spans[1:]
    draft.blank(start, head.end)
    draft.put(start, b"T f")
    draft.put(opening, b"[")
    for begin, end in spans:
        draft.put(begin, b"_" * (end - begin))
    if len(spans) > 1:
        draft.put(found[1].start(), b".")
    draft.put(macro.stop - 1, b"]")
    return True
