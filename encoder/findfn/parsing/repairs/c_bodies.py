"""C: empty the bodies that define nothing."""

import re

from findfn.parsing.repairs.c_declarations import Opens
from findfn.parsing.repairs.c_tokens import NEVER_A_NAME
from findfn.parsing.repairs.draft import Draft
from findfn.parsing.skimming import Skimmed, calls_in

# What a pair of braces opens, and where it starts and ends.
Body = tuple[Opens, int, int]

# A call through a member, whose name takes the types of variables and fields, or a declaration
# such as `size_t (*hook)(void)`. It reads backwards.
_NEEDS_TREE = re.compile(rb"\((?:\s*+\w++\s*+(?:\.|>-)|\)\w++\*\()")
_PARAMETERS = re.compile(rb"\(([^)]++)\)\s*+")
_LONGEST_PARAMETERS = 500
_KEYWORDS = NEVER_A_NAME | frozenset(
    b"return else do case goto sizeof offsetof alignof _Alignof __alignof__ _Generic volatile"
    b" __volatile__".split()
)


def skim(draft: Draft, bodies: list[Body]) -> Skimmed:
    code, skimmed = draft.code, Skimmed()
    needs_types = _NEEDS_TREE.search(code[::-1])
    for opens, start, end in bodies:
        if opens is Opens.FUNCTION:
            if needs_types and _NEEDS_TREE.search(code[start:end][::-1]):
                continue
            if (calls := calls_in(code, start, end, _KEYWORDS)) is None:
                continue
            skimmed.calls |= calls
            # With the body goes the need for the parameters' types.
            opening = draft.text.rfind(b"(", max(start - _LONGEST_PARAMETERS, 0), start)
            if opening > 0 and (found := _PARAMETERS.fullmatch(draft.text, opening, start)):
                draft.erase(*found.span(1))
        elif (
            opens is Opens.ENUM
            or draft.source.find(b"#", start, end) >= 0
            or (opens is Opens.FIELDS and (needs_types or code.find(b"{", start + 1, end) >= 0))
        ):
            continue
        draft.erase(start + 1, end - 1)
    return skimmed
