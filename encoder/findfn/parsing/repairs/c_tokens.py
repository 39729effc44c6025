"""The words and signs of a C or C++ declaration, outside its brackets."""

import re
from typing import NamedTuple

from findfn.parsing.repairs.draft import closing

BUILT_IN = frozenset(b"void char short int long float double signed unsigned bool auto".split())
SPECIFIERS = frozenset(
    b"static extern inline const volatile constexpr consteval explicit virtual friend".split()
)
NEVER_A_NAME = BUILT_IN | frozenset(
    b"__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ noexcept"
    b" throw requires explicit asm __asm__ __asm _Pragma __pragma const if while for switch catch".split()
)
_ACCESS = frozenset(b"public protected private signals slots Q_SIGNALS Q_SLOTS".split())

_NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
_ANGLES = rb"<(?:[^<>()]++|\((?:[^()]++|\([^()]*+\))*+\)%b)*+>"
_TEMPLATE = _ANGLES % b""
for _ in range(4):
    _TEMPLATE = _ANGLES % (b"|" + _TEMPLATE)
_OPERATOR = rb"operator\b\s*(?:\(\s*\)|[^(;]*[^(;\s])"
_PART = rb"(?:%b|~?%b(?:\s*%b)?)" % (_OPERATOR, _NAME, _TEMPLATE)
_TOKEN = re.compile(
    rb'((?!template\b)%b(?:\s*::\s*%b)*+|template\b(?:\s*%b)?)(\s*\((?!\s*[*&^]\s*\w+\s*[()\[]))?|"+|->|::|\S'
    % (_PART, _PART, _TEMPLATE)
)
_SCOPE = re.compile(rb"(?:(?!operator\b)%b(?:\s*%b)?\s*::\s*)*+" % (_NAME, _TEMPLATE))
_MACRO = re.compile(rb"[A-Z_][A-Z\d_]+$|__|_[A-Z]")
_PARAMETERS = re.compile(
    rb"\(\s*(?:(?:void\s*)?\)|\.\.\.|\[\[|[A-Za-z_:][\w:]*+(?:\s+\w|\s*[*&<]|\s*\(\*))"
)
_LITERAL = re.compile(rb'\(\s*[\d"]')


class Token(NamedTuple):
    # A word is whole with its scope, as in `List<T>::size`.
    text: bytes
    start: int
    end: int
    # What follows a word in round brackets, and where that ends.
    arguments: bytes
    stop: int
    is_word: bool

    @property
    def is_macro(self) -> bool:
        return bool(_MACRO.match(self.text))

    @property
    def is_attribute(self) -> bool:
        return self.is_macro and (bool(self.arguments) or self.text.startswith(b"__"))

    @property
    def is_access(self) -> bool:
        return self.text in _ACCESS and not self.arguments

    @property
    def takes_parameters(self) -> bool:
        return bool(_PARAMETERS.match(self.arguments))

    @property
    def has_literal(self) -> bool:
        return bool(_LITERAL.match(self.arguments))

    @property
    def rank(self) -> int:
        """How much it looks like a function's name: 0 not at all, and 1 like a macro's call."""
        if not self.arguments or self.text in NEVER_A_NAME:
            return 0
        if self.has_literal:
            return 1
        return 1 + 2 * self.takes_parameters + (not self.is_macro)

    @property
    def own_name_start(self) -> int:
        scope = _SCOPE.match(self.text)
        return self.start + (scope.end() if scope else 0)


def tokens_of(code: bytes, position: int, end: int) -> list[Token]:
    """They end at the first `=`."""
    tokens = []
    while found := _TOKEN.search(code, position, end):
        start, position = found.span()
        if word := found[1]:
            arguments = b""
            if found[2]:
                position = closing(code, position - 1, end) or end
                arguments = code[found.end() - 1 : position]
            text = b"template" if word.startswith((b"template<", b"template ")) else word
            tokens.append(Token(text, start, found.end(1), arguments, position, True))
            continue
        if found[0] in b"([{":
            position = closing(code, start, end) or end
        tokens.append(Token(found[0], start, position, b"", position, False))
        if found[0] == b"=":
            break
    return tokens
