"""The head of a C or C++ declaration, and where it starts among the macros above it."""

import re
from functools import cached_property

from findfn.parsing.repairs.c_tokens import Token, tokens_of
from findfn.parsing.repairs.draft import Draft

_MAX_TOKENS = 100
GAP = re.compile(rb"\n[ \t]*\n")
_STANDS_ALONE = re.compile(
    rb"Q_(?:OBJECT|GADGET|PROPERTY|ENUM|DECLARE)|(?:.*_)?(?:BEGIN|END)(?:_|$)"
)


class Head:
    """The code before a brace or a semicolon, back to the one before."""

    def __init__(self, draft: Draft, start: int, end: int, in_class: bool) -> None:
        self.draft, self.start, self.end, self.in_class = draft, start, end, in_class

    @cached_property
    def tokens(self) -> list[Token]:
        """Up to any `=`."""
        return tokens_of(self.draft.code, self.start, self.end)[-_MAX_TOKENS:]

    @property
    def text(self) -> bytes:
        return self.draft.code[self.start : self.end]

    def first(self, name: int) -> int:
        """Blank the labels and macros above the declaration, and return its first token."""
        tokens, code = self.tokens, self.draft.code
        first = max(name, 0)
        while first:
            above, below = tokens[first - 1], tokens[first]
            if above.text == b":" or _STANDS_ALONE.match(above.text):
                break
            if above.is_macro and GAP.search(code, above.stop, below.start):
                break
            if above.arguments and above.rank > 1 and code.count(b"\n", above.stop, below.start):
                break
            first -= 1
        if tokens:
            self.draft.blank(self.start, tokens[first].start)
        return first

    def past_templates(self, name: int) -> int:
        """Reduce them to `template<>`, and return the first token after them."""
        tokens, first = self.tokens, self.first(name)
        for i in range(first, name):
            if tokens[i].text == b"template" and tokens[i].end - tokens[i].start > len(b"template"):
                self.draft.blank(tokens[first].start, tokens[i].end)
                self.draft.put(tokens[i].start, b"template")
                self.draft.put(self.draft.code.index(b"<", tokens[i].start), b"<")
                self.draft.put(tokens[i].end - 1, b">")
                first = i + 1
        return first

    def keep(self, tokens: list[Token]) -> None:
        self.draft.blank(self.start, tokens[0].start)
        self.draft.blank(tokens[-1].end, self.end)
