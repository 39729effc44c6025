"""API sequences: the calls that a function makes, in the order that they finish."""

import re
from collections import defaultdict
from functools import lru_cache

from tree_sitter import Node

from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.names import class_name, declared_name, text_of
from findfn.parsing.outline import Outline, Scope

_SELF = frozenset({"this", "self", "cls", "static", "Self"})
_MAX_PATH_LENGTH = 120
_PATH = re.compile(r"(?:[\w$@#\\]|[?!&]*\.|\??->|::|!|\s)+")
_PATH_PART = re.compile(r"\w+")
# Go has no constructors, only the convention that `NewServer` returns a `Server`.
_FACTORY = re.compile(r"[Nn]ew([A-Z]\w*)")


class CallResolver:
    """Fills in the `api` of an outline's functions."""

    def __init__(self, outline: Outline, language: Language) -> None:
        self._outline = outline
        self._language = language
        self._fields: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._globals: dict[str, str] = {}
        self._constructed: dict[int, str] = {}

    def run(self, calls: list[Match], bindings: list[Match]) -> None:
        steps = [(_end_of_binding(match), 1, match, "") for match in bindings]
        for match in calls:
            node = match["call"][0]
            steps.append((node.end_byte, -node.start_byte, match, self._note_constructor(match)))
        steps.sort(key=lambda step: step[:2])
        # A field may be declared below the methods that use it, so bindings are read twice.
        for _, _, match, _ in steps:
            if "variable" in match:
                self._bind(match)
        for function in self._outline.functions:
            function.variables.clear()
        for _, _, match, constructor in steps:
            if "variable" in match:
                self._bind(match)
            elif (scope := self._outline.scope_at(match["call"][0].start_byte)) is not None:
                call = f"{constructor}.new" if constructor else self._describe(match, scope)
                while scope and call:
                    scope.api.append(call)
                    scope = scope.parent

    def _note_constructor(self, match: Match) -> str:
        """The class that this call constructs, if it is written as a constructor."""
        node = match["call"][0]
        if "new" in match:
            self._constructed[node.id] = class_name(match["new"][0])
            return self._constructed[node.id]
        callee = class_name(match["callee"][0])
        if self._language.capitalised_constructors and callee[:1].isupper():
            self._constructed[node.id] = callee
            return callee
        if callee == "new" and "receiver" in match:
            self._constructed[node.id] = class_name(match["receiver"][0])
        elif factory := _FACTORY.fullmatch(callee):
            self._constructed[node.id] = factory[1]
        return ""

    def _bind(self, match: Match) -> None:
        variable = match["variable"][0]
        scope = self._outline.scope_at(variable.start_byte)
        if "type" in match:
            class_ = class_name(match["type"][0])
        else:
            value = match["value"][0]
            class_ = self._constructed.get(value.id) or self._lookup(_path(value), scope)
        path = _path(declared_name(variable)[0]) if class_ else ()
        if not path or len(path) > 2:
            return
        if scope is None:
            table = self._globals
        elif path[0] in _SELF or "field" in match or not scope.is_function:
            table = self._fields[scope.class_name]
        else:
            table = scope.variables
        if len(path) == 1 or path[0] in _SELF:
            table[path[-1]] = class_

    def _describe(self, match: Match, scope: Scope) -> str:
        if "new" in match:
            return ""
        callee = match["callee"][0]
        name = text_of(callee) if callee.child_count == 0 else class_name(callee)
        if "receiver" in match:
            receiver = self._receiver(match["receiver"][0], scope)
        else:
            receiver = scope.class_name if self._language.implicit_this else ""
        return f"{receiver}.{name}" if receiver and name else name

    def _receiver(self, node: Node, scope: Scope) -> str:
        if node.type == "parenthesized_expression" and node.named_child_count == 1:
            node = node.named_children[0]
        if path := _path(node):
            return self._lookup(path, scope) or path[-1]
        return self._constructed.get(node.id, "")

    def _lookup(self, path: tuple[str, ...], scope: Scope | None) -> str:
        """The class of `a.b.c`, if this file declares every step."""
        class_ = self._variable(path[0], scope) if path else ""
        for name in path[1:]:
            class_ = self._fields[class_].get(name, "") if class_ else ""
        return class_

    def _variable(self, name: str, scope: Scope | None) -> str:
        if name in _SELF:
            return scope.class_name if scope else ""
        while scope:
            if name in scope.variables:
                return scope.variables[name]
            if self._language.bare_fields and name in self._fields[scope.class_name]:
                return self._fields[scope.class_name][name]
            scope = scope.parent
        return self._globals.get(name, "")


def _end_of_binding(match: Match) -> int:
    return match["value" if "value" in match else "variable"][0].end_byte


def _path(node: Node) -> tuple[str, ...]:
    """The names in `a.b->c`; empty for any other kind of expression."""
    too_long = node.end_byte - node.start_byte > _MAX_PATH_LENGTH
    return () if too_long else _split_path(node.text or b"")


@lru_cache(maxsize=1 << 14)
def _split_path(expression: bytes) -> tuple[str, ...]:
    text = expression.decode(errors="replace")
    if not _PATH.fullmatch(text) or text[0].isdigit() or re.search(r"\w\s+[\w$]", text):
        return ()
    names = tuple(_PATH_PART.findall(text))
    # Ruby's `@name` is `self.name`.
    return ("self", *names) if text.startswith("@") else names
