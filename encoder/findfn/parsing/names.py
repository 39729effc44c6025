"""Plain names from declarators and type expressions."""

import re
from functools import lru_cache

from tree_sitter import Node

_MAX_TYPE_LENGTH = 200
# Methods called through these reach the type inside.
_TRANSPARENT = re.compile(
    r"\b(?:Optional|Box|Rc|Arc|(?:unique|shared)_ptr|make_(?:unique|shared))[<\[]"
)
_TYPE_END = re.compile(r"[<\[({|+,]")
_NAME = re.compile(r"[^\W\d][\w$]*")
_NOT_A_CLASS = frozenset({"var", "auto", "any", "Any", "void", "const", "func", "fn", "map"})


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def class_name(node: Node) -> str:
    """`Foo` for `Foo<T>`, `*pkg.Foo`, `const Foo&` or `Optional[Foo]`; empty if there is none."""
    too_long = node.end_byte - node.start_byte > _MAX_TYPE_LENGTH
    return "" if too_long else _class_name(text_of(node))


@lru_cache(maxsize=1 << 14)
def _class_name(expression: str) -> str:
    innermost = _TRANSPARENT.split(expression)[-1]
    names = _NAME.findall(_TYPE_END.split(innermost)[0])
    return names[-1] if names and names[-1] not in _NOT_A_CLASS else ""


def declared_name(declarator: Node) -> tuple[Node, Node | None, bool]:
    """For a C or C++ declarator: its name, the scope before it, and whether it is a function."""
    node, scope, is_function = declarator, None, False
    while True:
        inner = None
        if node.type == "qualified_identifier":
            scope, inner = node.child_by_field_name("scope"), node.child_by_field_name("name")
        elif node.type in ("template_function", "template_method"):
            inner = node.child_by_field_name("name")
        elif node.type == "operator_cast":
            is_function = True
        elif node.type.endswith("_declarator"):
            is_function |= node.type == "function_declarator"
            inner = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        if inner is None:
            return node, scope, is_function
        node = inner
