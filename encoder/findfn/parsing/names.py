"""Plain names from declarators and type expressions."""

import re
from itertools import pairwise

from tree_sitter import Node

from findfn.base.memo import memoised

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
    return "" if too_long else class_name_in(node.text or b"")


@memoised
def class_name_in(expression: bytes) -> str:
    name = expression.decode(errors="replace")
    if not (name.isidentifier() and name.isascii()):
        innermost = _TRANSPARENT.split(name)[-1]
        name = ["", *_NAME.findall(_TYPE_END.split(innermost)[0])][-1]
    return "" if name in _NOT_A_CLASS or len(expression) > _MAX_TYPE_LENGTH else name


def selector_of(method: Node) -> str:
    """`add:toList:` for an Objective-C method; empty if it takes no argument."""
    pairs = pairwise(method.named_children)
    return "".join(
        f"{text_of(label)}:"
        for label, after in pairs
        if label.type == "identifier" and after.type == "method_parameter"
    )


def declared_name(declarator: Node) -> tuple[Node, Node | None, bool]:
    """For a C or C++ declarator: its name, the scope before it, and whether it is a function."""
    node, scope, is_function = declarator, None, False
    while True:
        inner, kind = None, node.type
        if kind == "identifier":
            pass
        elif kind == "qualified_identifier":
            scope, inner = node.child_by_field_name("scope"), node.child_by_field_name("name")
        elif kind in ("template_function", "template_method"):
            inner = node.child_by_field_name("name")
        elif kind == "operator_cast":
            is_function = True
        elif kind.endswith("_declarator"):
            is_function |= kind == "function_declarator"
            inner = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        if inner is None:
            return node, scope, is_function
        node = inner
