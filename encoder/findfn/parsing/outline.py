"""The functions and classes of a file, and how they nest."""

from bisect import bisect_right
from itertools import groupby

from tree_sitter import Node

from findfn.base.errors import SkippedFileError
from findfn.parsing.callbacks import callback_scopes
from findfn.parsing.grammar import Match
from findfn.parsing.scope import Scope, scope_of
from findfn.parsing.unit import Kind

__all__ = ["Outline", "Scope", "scope_of"]

# A function's words include those of the functions inside it, so work grows with this depth.
MAX_NESTING = 32
_MAX_TITLED_NESTING = 12

_KINDS = {"function": Kind.METHOD, "class": Kind.TYPE, "container": None}


class Outline:
    def __init__(self, definitions: list[Match]) -> None:
        self.functions: list[Scope] = []
        self.types: list[Scope] = []
        self._offsets = [0]
        self._innermost: list[Scope | None] = [None]
        # Where the names of functions start. In some grammars a head looks like a call.
        self.heads = {m["name"][0].start_byte for m in definitions if "clause" in m or "head" in m}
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
                if stack[-1].apis and (not scope.nests or "outermost" in scope.match):
                    continue
                if len(stack) >= _MAX_TITLED_NESTING and _is_anonymous(scope.match):
                    continue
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
            elif "function" not in scope.match:
                scope.class_name = "" if "namespace" in scope.match else scope.name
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


def _is_anonymous(match: Match) -> bool:
    return "name" not in match and "declarator" not in match


def _scopes(definitions: list[Match]) -> list[Scope]:
    """The scopes in source order. Where patterns claim one node or body, the earlier one wins."""
    scopes = []
    nodes: set[int] = set()
    bodies: set[int] = set()
    anonymous, holders = [], []
    for match in definitions:
        if "wrapped" in match:
            holders.append(match)
            continue
        if _is_anonymous(match):
            anonymous.append(match)
            continue
        capture = (
            "function" if "function" in match else "class" if "class" in match else "container"
        )
        if scope := scope_of(match, _KINDS[capture], match[capture][0]):
            node, body = scope.node.id, match["body"][0].id if "body" in match else 0
            if node not in nodes and not (body and body in bodies):
                bodies.add(body)
                scopes.append(scope)
            nodes.add(node)
    if unclaimed := [match for match in anonymous if match["body"][0].id not in bodies]:
        scopes += (s for s in callback_scopes(unclaimed, holders) if s.node.id not in nodes)
    _extend_to_rest(scopes)
    return sorted(_with_clauses_joined(scopes), key=lambda scope: (scope.start, -scope.end))


def _extend_to_rest(scopes: list[Scope]) -> None:
    """`package Cart;` holds what follows it, up to the next such line or the end of its block."""
    ends: dict[int, int] = {}
    for scope in sorted((s for s in scopes if "rest" in s.match), key=lambda s: -s.start):
        block = scope.node.parent or scope.node
        scope.end = ends.get(block.id, block.end_byte)
        ends[block.id] = scope.start


def _with_clauses_joined(scopes: list[Scope]) -> list[Scope]:
    """Clauses in a row are one function if they have the same name and as many parameters."""

    def function_of(clause: Scope) -> tuple[Node | None, str, int]:
        return clause.node.parent, clause.name, clause.match["clause"][0].named_child_count

    joined = [scope for scope in scopes if "clause" not in scope.match]
    clauses = sorted((s for s in scopes if "clause" in s.match), key=lambda scope: scope.start)
    for _, group in groupby(clauses, function_of):
        first, *_ = together = list(group)
        if all("weak" in clause.match for clause in together):
            continue
        for clause in together[1:]:
            first.last, first.end = clause.node, clause.end
            first.match = clause.match | first.match
        joined.append(first)
    return joined
