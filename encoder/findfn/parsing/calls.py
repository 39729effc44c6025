"""API sequences: the calls that a function makes, in the order that they finish."""

import re
from collections import defaultdict
from itertools import count
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node

from findfn.base.memo import memoised
from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.names import class_name, class_name_in, declared_name
from findfn.parsing.outline import Outline
from findfn.parsing.scope import Scope
from findfn.parsing.skimming import Assignment, Calls, Skimmed

_SELF = frozenset({"this", "self", "cls", "static", "Self"})
_MAX_PATH_LENGTH = 120
_PATH = re.compile(r"(?:[\w$@#\\]|[?!&]*\.|\??->|::|!|\s)+")
_PATH_PART = re.compile(r"\w+")
_TWO_WORDS = re.compile(r"\w\s+[\w$]")
# Go has no constructors, only the convention that `NewServer` returns a `Server`.
_FACTORY = re.compile(r"[Nn]ew([A-Z]\w*)")

# The names in `a.b->c`.
_Path = tuple[str, ...]
_THIS: _Path = ("this",)
# A step is a call, or the binding of a variable to a class. Sorting steps puts them in the order
# in which they run. There are very many, so a step is a plain tuple:
#   end       The byte at which it ends: arguments finish before the call that takes them.
#   -start    Of calls that end together, the inner one is first. A binding has 1, so it is last.
#   order     Its place among the matches. It settles ties, so sorting never compares what follows.
#   action    The name that is called, or the binding.
#   receiver  What it is called on: a path, the id of a node that may construct an object, or ().
_Step = tuple[int, int, int, "str | _Binding", _Path | int]
_receiver_of = itemgetter(4)


class _Binding(NamedTuple):
    scope: Scope | None
    # The class, or else the variable to take it from.
    class_: str
    value: _Path
    variable: str
    table: dict[str, str]


_BindingStep = tuple[int, int, int, _Binding, _Path]


class CallResolver:
    """Fills in the `api` of an outline's functions."""

    def __init__(self, outline: Outline, source: bytes, language: Language) -> None:
        self._outline, self._source, self._language = outline, source, language
        self._fields: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._globals: dict[str, str] = {}
        self._constructed: dict[int, str] = {}

    def run(self, calls: list[Match], variables: list[Match], skimmed: Skimmed) -> None:
        steps = self._calls(calls) + self._skimmed_calls(skimmed.calls)
        # Bindings serve only to find the class of a receiver.
        if any(map(_receiver_of, steps)):
            order = count()
            found = [*map(self._binding, variables, order)]
            found += map(self._skimmed_binding, skimmed.assignments, order)
            bindings = sorted(filter(None, found))
            # A field may be declared below the methods that use it, so bindings are read twice.
            for *_, binding, _ in bindings:
                self._bind(binding)
            for function in self._outline.functions:
                function.variables.clear()
            steps += bindings
        steps.sort()

        scope_at = self._outline.scope_at
        for _, negated_start, _, call, receiver in steps:
            if not isinstance(call, str):
                self._bind(call)
            elif call and (scope := scope_at(-negated_start)):
                if isinstance(receiver, int):
                    class_ = self._constructed.get(receiver)
                elif receiver is _THIS:
                    class_ = scope.class_name
                else:
                    class_ = (self._lookup(receiver, scope) or receiver[-1]) if receiver else ""
                if class_:
                    call = f"{class_}.{call}"
                for api in scope.apis:
                    api.append(call)

    def _calls(self, matches: list[Match]) -> list[_Step]:
        source, constructed = self._source, self._constructed
        bare = _THIS if self._language.implicit_this else ()
        capitals_construct = self._language.capitalised_constructors
        heads = self._outline.heads
        steps: list[_Step] = []
        for order, match in enumerate(matches):
            node = match["call"][0]
            receiver: _Path | int = ()
            if "new" in match:
                class_ = constructed[node.id] = class_name(match["new"][0])
                name = class_ and f"{class_}.new"
            else:
                callee = match["callee"][0]
                start, end = callee.byte_range
                if start in heads:
                    continue
                text, name, product, is_capitalised = _read_callee(source[start:end])
                if is_capitalised and capitals_construct:
                    constructed[node.id] = name
                    name = f"{name}.new"
                else:
                    if product:
                        constructed[node.id] = product
                    if "receiver" in match:
                        target = match["receiver"][0]
                        receiver = self._path(target) or self._other_receiver(target)
                        if name == "new":
                            constructed[node.id] = class_name(target)
                    else:
                        receiver = bare
                    if text is not name and callee.child_count == 0:
                        name = text
            start, end = node.byte_range
            steps.append((end, -start, order, name, receiver))
        return steps

    def _skimmed_calls(self, calls: Calls) -> list[_Step]:
        """Having no node, such a call has its negated end for an id."""
        read = _read_dotted_or_new if self._language.capitalised_constructors else _read_dotted
        steps: list[_Step] = []
        for start, (end, dotted) in calls.items():
            name, receiver, product = read(dotted)
            if product:
                self._constructed[-end] = product
            steps.append((end, -start, 0, name, -start if receiver is None else receiver))
        return steps

    def _other_receiver(self, node: Node) -> _Path | int:
        if node.type == "parenthesized_expression" and node.named_child_count == 1:
            node = node.named_children[0]
            return self._path(node) or node.id
        return node.id

    def _binding(self, match: Match, order: int) -> _BindingStep | None:
        variable = match["variable"][0]
        last = match["value"][0] if "value" in match else variable
        value: _Path = ()
        if "type" in match:
            class_ = class_name(match["type"][0])
        elif not (class_ := self._constructed.get(last.id, "")):
            value = self._path(last)
        if not class_ and not value:
            return None
        path, span = self._path(declared_name(variable)[0]), (variable.start_byte, last.end_byte)
        return self._step(span, order, path, class_, value, "field" in match)

    def _skimmed_binding(self, assignment: Assignment, order: int) -> _BindingStep | None:
        start, end, variable, value = assignment
        class_, other = self._constructed.get(-end, ""), _split_path(value)
        if not class_ and not other:
            return None
        return self._step((start, end), order, _split_path(variable), class_, other)

    def _step(
        self,
        span: tuple[int, int],
        order: int,
        path: _Path,
        class_: str,
        value: _Path,
        is_field: bool = False,
    ) -> _BindingStep | None:
        if not (len(path) == 1 or (len(path) == 2 and path[0] in _SELF)):
            return None
        scope = self._outline.scope_at(span[0])
        if scope is None or "namespace" in scope.match:
            table = self._globals
        elif path[0] in _SELF or is_field or not scope.is_function:
            table = self._fields[scope.class_name]
        else:
            table = scope.variables
        return span[1], 1, order, _Binding(scope, class_, value, path[-1], table), ()

    def _bind(self, binding: _Binding) -> None:
        if class_ := binding.class_ or self._lookup(binding.value, binding.scope):
            binding.table[binding.variable] = class_

    def _lookup(self, path: _Path, scope: Scope | None) -> str:
        """The class of `a.b.c`, if this file declares every step."""
        if path[0] in _SELF:
            class_ = scope.class_name if scope else ""
        else:
            class_ = self._variable(path[0], scope)
        if class_ and len(path) > 1:
            for name in path[1:]:
                class_ = class_ and self._fields[class_].get(name, "")
        return class_

    def _variable(self, name: str, scope: Scope | None) -> str:
        while scope:
            if name in scope.variables:
                return scope.variables[name]
            if self._language.bare_fields and name in self._fields[scope.class_name]:
                return self._fields[scope.class_name][name]
            scope = scope.parent
        return self._globals.get(name, "")

    def _path(self, node: Node) -> _Path:
        """Empty for any other kind of expression."""
        start, end = node.byte_range
        return () if end - start > _MAX_PATH_LENGTH else _split_path(self._source[start:end])


@memoised
def _read_callee(callee: bytes) -> tuple[str, str, str, bool]:
    """Its text, its plain name, the class that it is a factory of, and whether it has a capital."""
    text, name = callee.decode(errors="replace"), class_name_in(callee)
    factory = _FACTORY.fullmatch(name)
    return name if text == name else text, name, factory[1] if factory else "", name[:1].isupper()


@memoised
def _read_dotted(dotted: bytes) -> tuple[str, _Path | None, str]:
    """The name, its receiver unless that is another expression, and the class that it gives."""
    receiver, dot, callee = map(bytes.strip, dotted.rpartition(b"."))
    text, name, product, _ = _read_callee(callee)
    if dot and name == "new":
        product = class_name_in(receiver)
    path = () if receiver.startswith(b".") else _split_path(receiver)
    return text, None if dot and not receiver else path, product


@memoised
def _read_dotted_or_new(dotted: bytes) -> tuple[str, _Path | None, str]:
    _, name, _, is_capitalised = _read_callee(dotted.rpartition(b".")[2].strip())
    return (f"{name}.new", (), name) if is_capitalised else _read_dotted(dotted)


@memoised
def _split_path(expression: bytes) -> _Path:
    text = expression.decode(errors="replace")
    if text.isidentifier() and text.isascii():
        return (text,)
    if "(" in text or not _PATH.fullmatch(text) or text[0].isdigit() or _TWO_WORDS.search(text):
        return ()
    names = tuple(_PATH_PART.findall(text))
    # Ruby's `@name` is `self.name`.
    return ("self", *names) if text.startswith("@") else names
