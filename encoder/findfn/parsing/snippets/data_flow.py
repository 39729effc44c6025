"""Where each value in a method comes from: the graph that GraphCodeBERT reads.

It follows syntax only. Names have no scopes, and `return`, `break` and fall-through are not followed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from findfn.parsing.snippets.flow_names import Names
from findfn.parsing.snippets.flow_rules import RULES, Binding, Branch, FlowRules, Loop
from findfn.parsing.snippets.snippet import Snippet

# For each name, the tokens that may have set it last.
State = dict[str, frozenset[int]]

# Deeper syntax is read as a plain row of tokens, within Python's limit on recursion.
_MAX_DEPTH = 120
# Each level doubles the work, so deeper loops are walked once.
_MAX_LOOP_DEPTH = 5


class _Part(NamedTuple):
    node: Node
    # Its field, type and number.
    labels: tuple[str | None, ...]


def data_flow(snippet: Snippet) -> dict[int, list[int]]:
    """The nodes in order, each with those that its value comes from, as numbers of code tokens.

    A token with no edge in or out is no node. A language without rules has none.
    """
    if snippet.language not in RULES:
        return {}
    walker = _Walker(snippet, RULES[snippet.language])
    walker.walk(snippet.root)
    edges = walker.edges
    nodes = {token for token, sources in edges.items() if sources}.union(*edges.values())
    return {token: sorted(edges.get(token, ())) for token in sorted(nodes)}


class _Walker:
    def __init__(self, snippet: Snippet, rules: FlowRules) -> None:
        self.edges: defaultdict[int, set[int]] = defaultdict(set)
        self._state: State = {}
        self._depth = self._loop_depth = 0
        self._rules = rules
        self._lists, self._transparent = rules.lists.split(), rules.transparent.split()
        self._optional, self._body_last = rules.optional.split(), rules.body_last.split()
        self._parameters = rules.parameters.split()
        self._members, self._elements = rules.members.split(), rules.elements.split()
        self._names = Names(snippet, rules)
        self._starts = [snippet.leaves[token].start_byte for token in self._names.values]
        self._leaves = {leaf.id for leaf in snippet.leaves}
        self._first_uses: set[int] = set()

    def walk(self, *nodes: Node) -> None:
        self._depth += 1
        for node in nodes:
            if not self._starts or node.start_byte > self._starts[-1]:
                continue
            if node.id in self._leaves or self._depth > _MAX_DEPTH:
                self._read(node)
            elif node.type in self._optional:
                skipped = dict(self._state)
                self.walk(*node.named_children)
                self._merge(skipped)
            else:
                self._follow(node)
        self._depth -= 1

    def _follow(self, node: Node) -> None:
        match self._rules.nodes.get(node.type):
            case Binding() as rule:
                self._bind(node, rule)
            case Branch() as rule:
                self._branch(self._parts(node), rule)
            case Loop() as rule:
                self._loop(self._parts(node), rule)
            case _ if node.type in self._parameters:
                self._write(node, [])
            case _ if node.type in self._body_last:
                self.walk(*(part.node for part in self._parts(node)))
            case _:
                self.walk(*node.named_children)

    def _read(self, node: Node) -> None:
        for token in self._values_in([node]):
            if name := self._names.spelled.get(token):
                self._link(token, name)
                if name not in self._state and token in self._names.plain:
                    self._state[name] = frozenset([token])
                    self._first_uses.add(token)
            for name in self._names.interpolated.get(token, ()):
                self._link(token, name)

    def _link(self, token: int, name: str) -> None:
        """A loop's second round meets the token itself, which is no news."""
        self.edges[token] |= self._state.get(name, frozenset()) - {token}

    def _bind(self, node: Node, rule: Binding, outer: Sequence[int] = ()) -> None:
        """`outer` is what a pattern around a default value takes apart."""
        parts = self._parts(node)
        targets, values = self._items(parts, rule.target), self._items(parts, rule.value)
        if not targets:
            self.walk(*node.named_children)
            return
        self.walk(*_rest(parts, rule.target, rule.value), *values)
        operator = node.child_by_field_name("operator")
        updates = rule.is_step or (operator is not None and operator.type != "=")
        for index, target in enumerate(targets):
            own = [values[index]] if len(values) == len(targets) else values
            sources = self._values_in([target] if rule.is_step else own)
            self._write(target, [*outer, *sources], updates)

    def _write(self, target: Node, sources: Sequence[int], updates: bool = False) -> None:
        children, rule = _code_children(target), self._rules.nodes.get(target.type)
        self._depth += 1
        if target.id in self._leaves or not children or self._depth > _MAX_DEPTH:
            for token in self._values_in([target]):
                if name := self._names.spelled.get(token):
                    self.edges[token].update(sources)
                    if updates:
                        self._link(token, name)
                    self._state[name] = frozenset([token])
        elif isinstance(rule, Binding):
            self._bind(target, rule, sources)
        elif target.type in self._members:
            for owner in children[:-1]:
                self._change(owner, sources)
            self._write(children[-1], sources, updates)
        elif target.type in self._elements:
            self.walk(*children[1:])
            self._change(children[0], sources)
        else:
            for child in children:
                self._write(child, sources, updates)
        self._depth -= 1

    def _change(self, owner: Node, sources: Sequence[int]) -> None:
        """What holds a member or an element that is set. A call that returns it is only read."""
        while owner.id not in self._leaves and len(children := _code_children(owner)) == 1:
            owner = children[0]
        is_call = any(map(owner.child_by_field_name, ("arguments", "block")))
        is_path = owner.type in self._members or owner.type in self._elements
        if owner.id in self._leaves or (is_path and not is_call):
            self._write(owner, sources, updates=True)
        else:
            self.walk(owner)

    def _branch(self, parts: list[_Part], rule: Branch) -> None:
        arms, otherwise = _pick(parts, rule.arms), _pick(parts, rule.otherwise)
        targets, values = _pick(parts, rule.target), _pick(parts, rule.value)
        outcomes = []
        for node, _ in parts:
            if node in arms or node in otherwise:
                before = dict(self._state)
                self.walk(node)
                outcomes.append(self._state)
                if rule.shares_first_uses:
                    for name in self._state.keys() - before.keys():
                        if self._state[name] <= self._first_uses:
                            before[name] = self._state[name]
                self._state = before
            elif node not in targets:
                self.walk(node)
                for target in targets if node in values else ():
                    self._write(target, self._values_in(values))
        if otherwise or any(map(_is_default_label, arms)):
            self._state = outcomes.pop()
        for outcome in outcomes:
            self._merge(outcome)

    def _loop(self, parts: list[_Part], rule: Loop) -> None:
        named = rule.body, rule.before, rule.after, rule.target, rule.value
        body, before, after, targets, values = (_pick(parts, labels) for labels in named)
        test = _rest(parts, *named)
        self.walk(*before, *values)
        self._loop_depth += 1
        # The second round sees what the first one set.
        for _ in range(2 if self._loop_depth <= _MAX_LOOP_DEPTH else 1):
            self.walk(*test)
            skipped = dict(self._state)
            for target in targets:
                self._write(target, self._values_in(values))
            self.walk(*body)
            if not rule.runs_at_least_once:
                self._merge(skipped)
        self._loop_depth -= 1
        self.walk(*after)

    def _merge(self, other: State) -> None:
        for name, tokens in other.items():
            if (own := self._state.setdefault(name, tokens)) is not tokens:
                self._state[name] = own | tokens

    def _values_in(self, nodes: Iterable[Node]) -> list[int]:
        """The names and literals."""
        starts = self._starts
        spans = (
            (bisect_left(starts, n.start_byte), bisect_left(starts, n.end_byte)) for n in nodes
        )
        return [token for first, last in spans for token in self._names.values[first:last]]

    def _items(self, parts: list[_Part], labels: str) -> list[Node]:
        nodes = _pick(parts, labels)
        return _code_children(nodes[0]) if nodes and nodes[0].type in self._lists else nodes

    def _parts(self, node: Node) -> list[_Part]:
        """In the order in which they run."""
        parts: list[_Part] = []
        rule = self._rules.nodes.get(node.type)
        # A block is an arm of Python's `if` and the body of its loops, but only wraps `match`'s arms.
        kept_whole = rule.body.split() if isinstance(rule, Loop) else ["consequence"]
        for index, child in enumerate(node.named_children):
            field = node.field_name_for_named_child(index)
            if child.type in self._transparent and field not in kept_whole:
                parts += self._parts(child)
            elif not child.is_extra:
                parts.append(_Part(child, (field, child.type, str(len(parts)))))
        if node.type in self._body_last:
            parts.sort(key=lambda part: "body" in part.labels)
        return parts


def _pick(parts: list[_Part], labels: str) -> list[Node]:
    return [part.node for label in labels.split() for part in parts if label in part.labels]


def _rest(parts: list[_Part], *labels: str) -> list[Node]:
    named = set(" ".join(labels).split())
    return [part.node for part in parts if named.isdisjoint(part.labels)]


def _code_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def _is_default_label(arm: Node) -> bool:
    """Java's `default` arm has the type of any other."""
    first = arm.descendant_for_byte_range(arm.start_byte, arm.start_byte + 1)
    return first is not None and first.type == "default"
