"""Which tokens of a method hold values, and which of them spell the same variable or member."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from findfn.parsing.snippets.flow_rules import FlowRules
from findfn.parsing.snippets.snippet import Snippet

# Edges can number the square of the names and literals, and a model reads only the first few hundred.
_MAX_VALUES = 1_000


class Names:
    """Tokens are given by number. A member's name starts with a dot, whatever its object."""

    def __init__(self, snippet: Snippet, rules: FlowRules) -> None:
        leaves, texts = snippet.leaves, snippet.tokens
        self._types, templates = rules.names.split(), rules.templates.split()
        self._marks = {"$": "$", **dict.fromkeys(rules.dots.split(), ".")}
        # The names and literals.
        self.values = [token for token, leaf in enumerate(leaves) if leaf.is_named][:_MAX_VALUES]
        self.spelled = {
            token: name
            for token in self.values
            if (name := self._name(leaves[token - 1] if token else None, leaves[token]))
        }
        self.interpolated = {
            token: {self._name(*pair) for pair in pairwise(_leaves_of(leaves[token]))} - {""}
            for token in self.values
            if leaves[token].type in templates
        }
        # One of these that nothing sets, such as a global, starts at its first use. The other names
        # have no source until they are set.
        self.plain = {
            token
            for token, name in self.spelled.items()
            if leaves[token].type == "identifier" or (texts[token - 1] == "$" and name != "$this")
        }
        if rules.keys:
            before_colon = (token for token in self.plain if texts[token + 1 : token + 2] == [":"])
            self.plain -= {token for token in before_colon if _is_key(leaves[token], rules)}
        if rules.optional_this:
            declared = {texts[token] for token in self.spelled if _declares(leaves[token], rules)}
            for token in self.spelled:
                if texts[token - 2 : token] == ["this", "."] and texts[token] not in declared:
                    self.spelled[token] = texts[token]

    def _name(self, previous: Node | None, leaf: Node) -> str:
        if leaf.type not in self._types:
            return ""
        mark = self._marks.get(_text(previous), "") if previous else ""
        return mark + _text(leaf)


def _text(leaf: Node) -> str:
    return (leaf.text or b"").decode(errors="replace")


def _leaves_of(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.children)
        if not node.child_count:
            yield node


def _is_key(leaf: Node, rules: FlowRules) -> bool:
    return leaf.parent is not None and leaf.parent.type in rules.keys.split()


def _declares(leaf: Node, rules: FlowRules) -> bool:
    """Whether it is a parameter or a new local variable."""
    parent = leaf.parent
    return parent is not None and (
        parent.type in rules.parameters.split()
        or leaf == parent.child_by_field_name("parameters")
        or (parent.type in rules.nodes and leaf == parent.child_by_field_name("name"))
    )
