"""The head of a C or C++ declaration: which of its words is the name, and which are macros."""

import re
from enum import Enum, auto
from functools import cached_property

from findfn.parsing.repairs.c_tokens import BUILT_IN, SPECIFIERS, Token, tokens_of
from findfn.parsing.repairs.draft import Draft

_MAX_TOKENS = 100
_TYPE_KEYWORDS = (b"struct", b"class", b"union", b"enum")
_GAP = re.compile(rb"\n[ \t]*\n")
_STANDS_ALONE = re.compile(rb"Q_(?:OBJECT|GADGET|PROPERTY|ENUM|DECLARE)|.*(?:BEGIN|END)(?:_|$)")
_DEFINES = re.compile(rb"=|\b(?:typedef|using)\b|\(\s*[\d\"]")
_VARIABLE = re.compile(rb"\s*+(?:(?:static|extern|const|struct) )*+[\w:<>]++[ *&]++\w++")
_NAMESPACE = re.compile(rb"\s*+(?:export|[A-Z_]*(?:NAMESPACE|EXTERN_C)\w*+(?:\([\w:]*\))?)\s*+")
_PURE = re.compile(rb"=\s*0\s*$")
_ARGUMENT = re.compile(rb"[(,]\s*(?:(\"+)|([A-Za-z_]\w*)(?=\s*[,()]))")
_IN_SUITE = re.compile(rb"(?!.*_CASE).*(?:TEST|METHOD|BENCHMARK|Test)")
# The calling convention in `typedef int (WINAPI *hook)(int)`.
_CONVENTION = re.compile(rb"\(\s*(\w+)\s*\*\s*\w+\s*\)\s*\(")
# The annotations in `char __user *name` and `Node* NONNULL node`.
_ANNOTATION = re.compile(rb"(?<=[*&])\s*\w+(?=\s+[A-Za-z_])|(?<=\w )__[a-z_]+(?= +[*\w])")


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


class Head:
    """The code before a brace or a semicolon, back to the one before."""

    def __init__(self, draft: Draft, start: int, end: int, in_class: bool) -> None:
        self._draft, self._start, self._end, self._in_class = draft, start, end, in_class

    @cached_property
    def _tokens(self) -> list[Token]:
        """Up to any `=`."""
        return tokens_of(self._draft.code, self._start, self._end)[-_MAX_TOKENS:]

    def mend_opening(self, is_tail: bool) -> Opens:
        tokens = self._tokens
        words = [token.text for token in tokens]
        if not tokens:
            return Opens.UNKNOWN
        if words[-1] == b"=":
            self.mend_tail() if is_tail else self._mend_value()
            return Opens.VALUE
        if b"namespace" in words:
            self._keep([tokens[words.index(b"namespace")]])
            return Opens.NAMESPACE
        if _NAMESPACE.fullmatch(self._text):
            self._draft.blank(self._start, self._end)
            return Opens.NAMESPACE
        if words[-2:-1] == [b"extern"] and words[-1].startswith(b'"'):
            self._keep(tokens[-2:])
            return Opens.NAMESPACE
        name = self._function_name()
        keyword = next((i for i, word in enumerate(words) if word in _TYPE_KEYWORDS), None)
        if keyword is not None and b";" not in words:
            is_returned = name and name > keyword + 1 and (tokens[name].rank > 1 or b"*" in words)
            if not is_returned and b"(" not in words[keyword:]:
                return self._mend_type(keyword)
        if name is None:
            if b"(" in words:
                return Opens.FUNCTION
            is_value = len(tokens) > 1 and self._draft.language.name != "c"
            return Opens.VALUE if is_value else Opens.UNKNOWN
        last = tokens[-1]
        is_member = b":" in words[name:] and words[-2] in (b":", b",") and not last.arguments
        if (is_member and last.is_word) or (last.text == b"requires" and b"requires" in words[:-1]):
            return Opens.PART_OF_HEAD
        self._mend_function(name)
        return Opens.FUNCTION

    def mend_statement(self) -> None:
        """Prototypes and calls of macros give no unit, and only mislead the parser."""
        draft, start, end = self._draft, self._start, self._end
        text = draft.code[start:end]
        if not _DEFINES.search(text):
            if self._in_class and b"(" not in text:
                self._first(len(self._tokens) - 1)
            elif not _VARIABLE.fullmatch(text):
                draft.blank(start, end + 1)
            return
        tokens = self._tokens
        words = [token.text for token in tokens]
        if keyword := next((t for t in tokens if t.text in (b"typedef", b"using")), None):
            if b"template" not in words:
                draft.blank(start, keyword.start)
            if keyword.text == b"typedef":
                self._mend_typedef()
        elif self._is_constructed():
            self._first(len(tokens) - 1)
        elif (name := self._function_name()) is not None and tokens[name].rank > 1:
            if self._in_class and _PURE.search(text) and words[-1] == b"=":
                self._end = tokens[-1].start
                self._mend_function(name)
            elif tokens[name].takes_parameters or self._in_class:
                draft.blank(start, end + 1)
        elif words[-1:] == [b"="]:
            self._mend_value()
        else:
            draft.blank(start, end + 1)

    def _is_constructed(self) -> bool:
        """As in `const Path ROOT("/")`."""
        if len(self._tokens) < 2 or self._in_class or self._draft.language.name == "c":
            return False
        type_, name = self._tokens[-2:]
        is_type = type_.is_word and not type_.arguments and type_.text not in SPECIFIERS
        return is_type and not type_.is_macro and name.has_literal

    def _mend_typedef(self) -> None:
        *others, last = self._tokens
        is_named_already = len(others) > 2 and others[-1].text != b"*"
        if is_named_already and last.is_macro and last.arguments and not last.takes_parameters:
            self._draft.blank(last.start, self._end)
        for found in _CONVENTION.finditer(self._draft.code, self._start, self._end):
            self._draft.blank(*found.span(1))

    def mend_tail(self) -> None:
        """What follows a type's fields, as in `} PACKED header_t;`."""
        if self._end - self._start > 1 and not any(
            t.text in (b")", b"=") for t in self._tokens[:1]
        ):
            words = [token for token in self._tokens if token.is_word]
            has_name = any(not token.is_macro for token in words)
            for token in words:
                if token.is_attribute or (token.is_macro and has_name and b"," not in self._text):
                    self._draft.blank(token.start, token.stop)

    @property
    def _text(self) -> bytes:
        return self._draft.code[self._start : self._end]

    def _function_name(self) -> int | None:
        best = None
        tokens = self._tokens
        for i, token in enumerate(tokens):
            if token.text in (b":", b"->", b"requires") and best is not None:
                if tokens[best].rank > 1 and not tokens[i - 1].is_access:
                    break
            elif token.is_access:
                best = None
            elif token.rank and (best is None or self._score(i) >= self._score(best)):
                best = i
        return best

    def _score(self, i: int) -> tuple[bool, int, bool]:
        """Of two calls the name is the one by the body, that looks least like a macro."""
        token, before = self._tokens[i], self._tokens[max(i - 1, 0)]
        is_near = not _GAP.search(self._draft.code, token.stop, self._tokens[-1].start)
        return is_near or token.rank > 3, token.rank, not before.arguments

    def _first(self, name: int) -> int:
        """Blank the labels and macros above the declaration, and return its first token."""
        tokens, code = self._tokens, self._draft.code
        first = max(name, 0)
        while first:
            above, below = tokens[first - 1], tokens[first]
            if above.text == b":" or _STANDS_ALONE.match(above.text):
                break
            if above.is_macro and _GAP.search(code, above.stop, below.start):
                break
            if above.arguments and above.rank > 1 and code.count(b"\n", above.stop, below.start):
                break
            first -= 1
        if tokens:
            self._draft.blank(self._start, tokens[first].start)
        return first

    def _past_templates(self, name: int) -> int:
        """Reduce them to `template<>`, and return the first token after them."""
        tokens, first = self._tokens, self._first(name)
        for i in range(first, name):
            if tokens[i].text == b"template" and tokens[i].end - tokens[i].start > len(b"template"):
                self._draft.blank(tokens[first].start, tokens[i].end)
                self._draft.put(tokens[i].start, b"template")
                self._draft.put(self._draft.code.index(b"<", tokens[i].start), b"<")
                self._draft.put(tokens[i].end - 1, b">")
                first = i + 1
        return first

    def _keep(self, tokens: list[Token]) -> None:
        self._draft.blank(self._start, tokens[0].start)
        self._draft.blank(tokens[-1].end, self._end)

    def _mend_function(self, index: int) -> None:
        draft, tokens = self._draft, self._tokens
        name, before = tokens[index], tokens[self._past_templates(index) : index]
        start = before[0].start if before else name.start
        is_typed = any(token.text not in SPECIFIERS for token in before)
        if self._mend_macro(name, start, is_typed):
            return
        colon = next((token for token in tokens[index:] if token.text == b":"), None)
        keeps_initialisers = colon and not is_typed
        draft.blank(name.stop, colon.start if colon and keeps_initialisers else self._end)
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
        if b"(" in name.arguments[1:] or b";" in self._text:
            draft.blank(opening + 1, name.stop - 1)
        for found in _ANNOTATION.finditer(draft.code, opening, name.stop):
            draft.blank(*found.span())

    def _mend_macro(self, macro: Token, start: int, is_typed: bool) -> bool:
        """Write `TEST(Suite, Name)` as `T f[Suite.Name]`, which the query knows."""
        draft, opening = self._draft, macro.stop - len(macro.arguments)
        is_wrapper = draft.code[macro.stop : self._end].lstrip().startswith(b"(")
        may_be_constructor = self._in_class and not (macro.is_macro and b"_" in macro.text)
        if b":" in macro.text or b";" in self._text or macro.text.startswith(b"operator"):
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
        draft.blank(start, self._end)
        draft.put(start, b"T f")
        draft.put(opening, b"[")
        for begin, end in spans:
            draft.put(begin, b"_" * (end - begin))
        if len(spans) > 1:
            draft.put(found[1].start(), b".")
        draft.put(macro.stop - 1, b"]")
        return True

    def _mend_type(self, index: int) -> Opens:
        draft, tokens = self._draft, self._tokens
        keyword, before = tokens[index], tokens[self._past_templates(index) : index]
        after = tokens[index + 1 :]
        after = after[: next((i for i, t in enumerate(after) if t.text == b":"), len(after))]
        names = [
            token
            for token in after
            if token.is_word and not token.arguments
            if token.text not in (b"final", b"sealed", b"__packed", *_TYPE_KEYWORDS)
        ]
        name = next((t for t in reversed(names) if not t.is_macro), names[-1] if names else None)
        draft.blank(keyword.end, name.start if name else self._end)
        if name:
            draft.blank(name.end, self._end)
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

    def _mend_value(self) -> None:
        draft, tokens = self._draft, self._tokens[:-1]
        if not tokens or any(token.text in (b",", b"using") for token in tokens):
            return
        first = self._past_templates(len(tokens) - 1)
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
        draft.blank(name.end, self._tokens[-1].start)
