"""A definition that the query found, and its name."""

from dataclasses import dataclass, field

from tree_sitter import Node

from findfn.parsing.grammar import Match
from findfn.parsing.names import class_name, declared_name, selector_of, text_of
from findfn.parsing.unit import Kind

_MAX_NAME_LENGTH = 200
# In Python 3.11 an enum's member is slow to look up.
_METHOD = Kind.METHOD
_QUOTES = "\"'`"
# Macros and `#ifdef` branches can make these statements parse as C functions.
_STATEMENTS = frozenset({"if", "for", "while", "switch"})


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
    # Whether it is worth a unit inside a function too.
    nests: bool = True
    is_test: bool = False
    # Where it starts, if not with its node, and the dot before the call that registers it.
    first: Node | None = None
    link: Node | None = None
    # Where it ends, if not with its node: a body beside its head, or its last clause.
    last: Node | None = None
    # A description that the code gives, as Rake's `desc` does.
    doc: str = ""

    @property
    def is_function(self) -> bool:
        return self.kind is _METHOD

    @property
    def container(self) -> str:
        return self.owner or (self.parent.name if self.parent else "")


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
    if "title" in match:
        return _spanning(Scope(match, node, kind, name_node, _title(match), "", *node.byte_range))
    if kind is Kind.TYPE or kind is None:
        return Scope(match, node, kind, name_node, class_name(name_node), "", *node.byte_range)
    name = text_of(name_node)[:_MAX_NAME_LENGTH]
    if "(" in name and name_node.type == "operator_cast":
        name = name.partition("(")[0]
    if "prefix" in match:
        prefix = text_of(match["prefix"][0])
        name = f"{prefix} {name}" if prefix.isalpha() and name[:1].isalpha() else prefix + name
    if not name.isidentifier():
        name = " ".join(name.strip(_QUOTES + ":").split())
    if "selector" in match:
        name = selector_of(node)[:_MAX_NAME_LENGTH] or name
    if not name:
        return None
    owner_name = class_name(owner) if owner else ""
    return _spanning(Scope(match, node, kind, name_node, name, owner_name, *node.byte_range))


def _title(match: Match) -> str:
    label = " ".join(text_of(match["name"][0])[:_MAX_NAME_LENGTH].strip(_QUOTES).split())
    return f'{text_of(match["prefix"][0]).lstrip("@")} "{label}"' if "prefix" in match else label


def _spanning(scope: Scope) -> Scope:
    """Take in a body that stands beside its head."""
    if "body" in scope.match and (body := scope.match["body"][0]).end_byte > scope.end:
        scope.last, scope.end = body, body.end_byte
    return scope
