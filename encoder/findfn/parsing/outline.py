"""The functions and classes of a file, and how they nest."""

from bisect import bisect_right
from dataclasses import dataclass, field

from tree_sitter import Node

from findfn.parsing.errors import SkippedFileError
from findfn.parsing.grammar import Match
from findfn.parsing.names import class_name, declared_name, text_of
from findfn.parsing.unit import Kind

# A function's words include those of the functions inside it, so work grows with this depth.
MAX_NESTING = 32
_MAX_NAME_LENGTH = 200
# Macros and `#ifdef` branches can make these statements parse as C functions.
_STATEMENTS = frozenset({"if", "for", "while", "switch"})

_KINDS = {"function": Kind.METHOD, "class": Kind.TYPE, "container": None}


@dataclass(slots=True, eq=False)
class Scope:
    """A definition. One that is of no kind is only a container."""

    match: Match
    node: Node
    kind: Kind | None
    name_node: Node
    name: str
    # The type that a method is declared on from outside, as in Go or `Widget::draw`.
    owner: str
    start: int
    end: int
    # The class of `this` in here.
    class_name: str = ""
    parent: "Scope | None" = None
    # Each variable's class, as of the calls seen so far.
    variables: dict[str, str] = field(default_factory=dict)
    # The API sequences that a call in here joins: of each function around it, the innermost last.
    apis: tuple[list[str], ...] = ()

    @property
    def is_function(self) -> bool:
        return self.kind is Kind.METHOD

    @property
    def container(self) -> str:
        return self.owner or (self.parent.name if self.parent else "")


class Outline:
    def __init__(self, definitions: list[Match]) -> None:
        self.functions: list[Scope] = []
        self.types: list[Scope] = []
        self._offsets = [0]
        self._innermost: list[Scope | None] = [None]
        stack: list[Scope] = []
        for scope in _scopes(definitions):
            self._close(stack, scope.start)
            if (
                "declarator" in scope.match
                and scope.is_function
                and stack
                and stack[-1].is_function
            ):
                # C functions do not nest. Indented, this is a macro such as `LIST_FOREACH(...) {`;
                # at the margin, the function above it was never closed.
                if scope.node.start_point.column > 0:
                    continue
                stack.pop()
            if stack:
                parent = scope.parent = stack[-1]
                scope.class_name, scope.apis = parent.class_name, parent.apis
            stack.append(scope)
            if len(stack) > MAX_NESTING:
                raise SkippedFileError("nested too deeply")
            self._offsets.append(scope.start)
            self._innermost.append(scope)
            if scope.is_function:
                scope.class_name = scope.owner or scope.class_name
                scope.apis += ([],)
                self.functions.append(scope)
            else:
                scope.class_name = scope.name
                if scope.kind is Kind.TYPE and scope.name:
                    self.types.append(scope)
        if stack:
            self._close(stack, stack[0].end)

    def scope_at(self, offset: int) -> Scope | None:
        return self._innermost[bisect_right(self._offsets, offset) - 1]

    def _close(self, stack: list[Scope], offset: int) -> None:
        while stack and stack[-1].end <= offset:
            self._offsets.append(stack.pop().end)
            self._innermost.append(stack[-1] if stack else None)


def _scopes(definitions: list[Match]) -> list[Scope]:
    """The scopes in source order. Where patterns claim one node or body, the earlier one wins."""
    scopes = []
    nodes: set[int] = set()
    bodies: set[int] = set()
    for match in definitions:
        capture = (
            "function" if "function" in match else "class" if "class" in match else "container"
        )
        if scope := scope_of(match, _KINDS[capture], match[capture][0]):
            node, body = scope.node.id, match["body"][0].id if "body" in match else 0
            if node not in nodes and not (body and body in bodies):
                bodies.add(body)
                scopes.append(scope)
            nodes.add(node)
    return sorted(scopes, key=lambda scope: (scope.start, -scope.end))


def scope_of(match: Match, kind: Kind | None, node: Node) -> Scope | None:
    owner = match["owner"][0] if "owner" in match else None
    if "declarator" in match:
        name_node, owner, is_function = declared_name(match["declarator"][0])
        if kind is Kind.METHOD and (not is_function or text_of(name_node) in _STATEMENTS):
            return None
        if kind is Kind.VALUE and is_function and node.text and b"=" not in node.text:
            return None
    else:
        name_node = match["name"][0]
    if kind is Kind.TYPE or kind is None:
        return Scope(match, node, kind, name_node, class_name(name_node), "", *node.byte_range)
    name = text_of(name_node)[:_MAX_NAME_LENGTH]
    if "(" in name and name_node.type == "operator_cast":
        name = name.partition("(")[0]
    if "prefix" in match:
        prefix = text_of(match["prefix"][0])
        name = f"{prefix} {name}" if prefix.isalpha() and name[:1].isalpha() else prefix + name
    if not name.isidentifier():
        name = " ".join(name.strip("\"'`:").split())
    owner_name = class_name(owner) if owner else ""
    return Scope(match, node, kind, name_node, name, owner_name, *node.byte_range) if name else None
