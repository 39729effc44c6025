"""Read the calls around an anonymous function. Grammars name these nodes much alike."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

_CALL = re.compile(r"(?:^|_)(?:call|invocation|new|object_creation)(?:_expression)?$")
_ARGUMENTS = re.compile(r"(?<!type_)argument(?:s|_list)$|^list_expression$")
_TRAILING = re.compile(r"block$|lambda")
_MEMBER = re.compile(r"member|selector|navigation|(?:field|index)_expression|^dot$")
# What a function may stand in and still be the value of the whole.
_TRANSPARENT = re.compile(
    r"argument|parenthesized|ternary|conditional|binary_expression|annotated_lambda|call_suffix"
    r"|^(?:as|satisfies|non_null|cast)_|type_assertion|literal_element|^list_expression$"
)
_MAX_STEPS = 40


class Call(NamedTuple):
    node: Node
    callee: Node
    receiver: Node | None
    arguments: list[Node]
    # Where its parentheses end. A trailing block lies beyond.
    arguments_end: int


def read_call(node: Node | None) -> Call | None:
    if node is None or not _is(_CALL, node.type):
        return None
    head: list[Node] = []
    arguments: Node | None = None
    for child in _parts(node):
        if _is(_ARGUMENTS, child.type):
            arguments = child
            break
        if head and _is(_TRAILING, child.type):
            break
        head.append(child)
    if not head:
        return None
    callee, receiver = head[-1], head[0] if len(head) > 1 else None
    if inner := len(head) == 1 and _is(_CALL, callee.type) and _curried(callee):
        if arguments is None:
            return inner._replace(node=node)
        callee, receiver = inner.callee, inner.receiver
    elif _is(_MEMBER, callee.type) and len(parts := _parts(callee)) > 1:
        callee, receiver = parts[-1], parts[0]
    if arguments is None:
        return Call(node, callee, receiver, [], callee.end_byte)
    return Call(node, callee, receiver, list(map(_bare, _parts(arguments))), arguments.end_byte)


def _curried(callee: Node) -> Call | None:
    """The `f(a)` of `f(a)(b)`, or of Kotlin's `f(a) { b }`."""
    first = callee.named_child(0)
    return None if first is None or _is(_CALL, first.type) else read_call(callee)


def chain_before(call: Call) -> Iterator[Call]:
    """For the `c` of `a().b().c()`: `b`, then `a`."""
    for _ in range(_MAX_STEPS):
        if (before := read_call(call.receiver)) is None:
            return
        yield (call := before)


def surroundings(node: Node) -> Iterator[Node]:
    """The calls, casts and conditionals around an expression, from the inside out."""
    for _ in range(_MAX_STEPS):
        parent = node.parent
        if parent is None or not _passes_on(parent.type):
            return
        yield (node := parent)


def _parts(node: Node) -> list[Node]:
    return [
        part
        for child in node.named_children
        if not child.is_extra and child.type != "type_arguments"
        for part in (child.named_children if child.type == "call_suffix" else (child,))
    ]


def _bare(argument: Node) -> Node:
    is_boxed = argument.type in ("argument", "value_argument") and argument.named_child_count
    return argument.named_children[-1] if is_boxed else argument


@cache
def _passes_on(node_type: str) -> bool:
    return any(_is(pattern, node_type) for pattern in (_CALL, _MEMBER, _TRANSPARENT))


@cache
def _is(pattern: re.Pattern[str], node_type: str) -> bool:
    return pattern.search(node_type) is not None
