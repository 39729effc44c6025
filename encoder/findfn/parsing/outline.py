"""The functions and classes of a file, and how they nest."""

from bisect import bisect_right
from dataclasses import dataclass, field

from tree_sitter import Node

from findfn.parsing.errors import SkippedFileError
from findfn.parsing.grammar import Match
from findfn.parsing.names import class_name, declared_name, text_of

# A function's words include those of the functions inside it, so work grows with this depth.
MAX_NESTING = 32
_MAX_NAME_LENGTH = 200
# Macros and `#ifdef` branches can make these statements parse as C functions.
_STATEMENTS = frozenset({"if", "for", "while", "switch"})


@dataclass(slots=True, eq=False)
class Scope:
    """A function or a class."""

    match: Match
    node: Node
    is_function: bool
    name_node: Node
    name: str
    # The type that a method is declared on from outside, as in Go or `Widget::draw`.
    owner: str
    parent: "Scope | None" = None
    # Each variable's class, as of the calls seen so far.
    variables: dict[str, str] = field(default_factory=dict)
    api: list[str] = field(default_factory=list)

    @property
    def container(self) -> str:
        return self.owner or (self.parent.name if self.parent else "")

    @property
    def class_name(self) -> str:
        """The class of `this` in here."""
        if not self.is_function:
            return self.name
        return self.owner or (self.parent.class_name if self.parent else "")


class Outline:
    def __init__(self, definitions: list[tuple[int, Match]]) -> None:
        self.functions: list[Scope] = []
        self._offsets = [0]
        self._innermost: list[Scope | None] = [None]
        stack: list[Scope] = []
        for scope in _scopes(definitions):
            self._close(stack, scope.node.start_byte)
            if "declarator" in scope.match and stack and stack[-1].is_function:
                # C functions do not nest. Indented, this is a macro such as `LIST_FOREACH(...) {`;
                # at the margin, the function above it was never closed.
                if scope.node.start_point.column > 0:
                    continue
                stack.pop()
            scope.parent = stack[-1] if stack else None
            stack.append(scope)
            if len(stack) > MAX_NESTING:
                raise SkippedFileError("nested too deeply")
            self._offsets.append(scope.node.start_byte)
            self._innermost.append(scope)
            if scope.is_function:
                self.functions.append(scope)
        if stack:
            self._close(stack, stack[0].node.end_byte)

    def scope_at(self, offset: int) -> Scope | None:
        return self._innermost[bisect_right(self._offsets, offset) - 1]

    def _close(self, stack: list[Scope], offset: int) -> None:
        while stack and stack[-1].node.end_byte <= offset:
            self._offsets.append(stack.pop().node.end_byte)
            self._innermost.append(stack[-1] if stack else None)


def _scopes(definitions: list[tuple[int, Match]]) -> list[Scope]:
    """The scopes in source order. Where patterns claim one node or body, the earlier one wins."""
    scopes = []
    claimed: set[tuple[str, int]] = set()
    for _, match in sorted(definitions, key=lambda definition: definition[0]):
        if scope := _scope(match):
            claims = {("node", scope.node.id), *(("body", n.id) for n in match.get("body", ()))}
            if claimed.isdisjoint(claims):
                claimed.update(claims)
                scopes.append(scope)
    return sorted(scopes, key=lambda scope: (scope.node.start_byte, -scope.node.end_byte))


def _scope(match: Match) -> Scope | None:
    if "class" in match:
        name_node = match["name"][0]
        return Scope(match, match["class"][0], False, name_node, class_name(name_node), "")
    owner = match["owner"][0] if "owner" in match else None
    if "declarator" in match:
        name_node, owner, is_function = declared_name(match["declarator"][0])
        if not is_function or text_of(name_node) in _STATEMENTS:
            return None
    else:
        name_node = match["name"][0]
    name = text_of(name_node)[:_MAX_NAME_LENGTH]
    if name_node.type == "operator_cast":
        name = name.partition("(")[0]
    if "prefix" in match:
        prefix = text_of(match["prefix"][0])
        name = f"{prefix} {name}" if prefix.isalpha() and name[:1].isalpha() else prefix + name
    name = " ".join(name.strip("\"'`:").split())
    owner_name = class_name(owner) if owner else ""
    return Scope(match, match["function"][0], True, name_node, name, owner_name) if name else None
