"""Which anonymous functions are units, by what holds them or the call that they are given to."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from findfn.parsing import verbs
from findfn.parsing.call_sites import Call, read_call, surroundings
from findfn.parsing.grammar import Match
from findfn.parsing.scope import Scope, scope_of
from findfn.parsing.source import rows_of
from findfn.parsing.titles import Title, short_text, string_in, title_of, verb_of
from findfn.parsing.unit import Kind

# Inside a function, anything shorter is a detail of that function.
_INNER_LINES = 4
# Anything longer that has no label wraps a module, and is better split into blocks.
_WRAPPER_LINES = 120
_EXPORTS = ("default", "exports")
_ERROR_FIRST = re.compile(r"(?:async )?(?:function ?\w*)?\(?err?(?:or)?\b")
_NAME_FIELD = re.compile(r"(?:Use|Name): ")
_DOC_FIELD = re.compile(r"(?:Short|Usage|Description): ")
_ACTIONS = ("Run", "RunE", "Action")


def callback_scopes(functions: list[Match], holders: list[Match]) -> Iterator[Scope]:
    by_value = {match["wrapped"][0].id: match for match in holders}
    # Where the last link with a function ends, for each chain of calls.
    chains: dict[int, int] = {}
    claimed: set[int] = set()
    for match in sorted(functions, key=lambda match: match["function"][0].start_byte):
        function = match["function"][0]
        scope = _scope(match, function, by_value, chains)
        if scope and scope.node.id in claimed:
            scope = None
        own_name = function.child_by_field_name("name")
        if own_name and not (scope and "wrapped" in scope.match and scope.name not in _EXPORTS):
            node = scope.node if scope and scope.is_function and not scope.first else function
            scope = scope_of({**match, "name": [own_name]}, Kind.METHOD, node)
        elif own_name and scope:
            scope.nests = True
        if scope:
            claimed.add(scope.node.id)
            yield scope


def _scope(
    match: Match, function: Node, holders: dict[int, Match], chains: dict[int, int]
) -> Scope | None:
    # The calls that it is an argument of, directly or through wrappers.
    calls: list[tuple[Call, str, Title]] = []
    holder, is_argument = holders.get(function.id), True
    for node in () if holder else surroundings(function):
        if (call := read_call(node)) and not _only_makes(call, function):
            verb = verb_of(call)
            is_argument &= call.callee.end_byte <= function.start_byte
            if not calls and not is_argument:
                return None  # It is called at once.
            if not calls and (verbs.PLAIN.fullmatch(verb) or "(" in verb):
                return None
            if is_argument:
                title = title_of(call, verb, function)
                calls.append((call, verb, title))
                if title.is_route or (title.label and verbs.LISTENER.fullmatch(verb)):
                    break
        if holder := holders.get(node.id):
            break
    if holder:
        is_deferred = bool(calls and verbs.DEFERRED.fullmatch(calls[0][1]))
        # A builder's `.query(...)` or `.execute(...)` is the function itself.
        if is_deferred and not calls[0][1].startswith(("query", "exec")):
            return None
        return _held({**holder, "body": match["body"]}, [verb for _, verb, _ in calls], function)
    if not calls:
        return None
    call, verb, title = next((found for found in calls if found[2].is_literal), calls[-1])
    if verbs.PLAIN.fullmatch(verb) or _is_annotation(calls[-1][0]):
        return None
    scope = _registered(match, call, verb, title)
    if scope:
        scope.nests = _nests(function, call, verb, title, is_direct=call is calls[0][0])
        _place(scope, call, chains)
    return scope


def _only_makes(call: Call, function: Node) -> bool:
    """Ruby's `lambda { }`, or JavaScript's `function () {}.bind(this)`."""
    is_receiver = function.start_byte < call.callee.start_byte
    return call.callee.text in ((b"bind",) if is_receiver else (b"lambda", b"proc"))


def _is_annotation(call: Call) -> bool:
    parent = call.node.parent
    return parent is not None and parent.type == "decorator"


def _held(match: Match, wrappers: list[str], function: Node) -> Scope | None:
    scope = scope_of(match, Kind.METHOD, match["function"][0])
    if scope is None:
        return None
    if wrappers or "field" in match:
        is_long = len(rows_of(function)) >= _INNER_LINES - 1
        scope.nests = is_long or any(map(verbs.WRAPPER.fullmatch, wrappers))
    if wrappers and scope.name in _EXPORTS and not function.child_by_field_name("name"):
        scope.name += f" {wrappers[-1]}"
    if "field" in match and scope.name in _ACTIONS and (fields := scope.node.parent):
        for field in fields.named_children:
            text, value = short_text(field), field.named_children[-1:]
            if _NAME_FIELD.match(text) and (name := string_in(value[0])):
                scope.name = f"command {name.split()[0]}"
            elif _DOC_FIELD.match(text):
                scope.doc = string_in(value[0])
    return scope


def _registered(match: Match, call: Call, verb: str, title: Title) -> Scope | None:
    node = call.node
    if verbs.GROUP.fullmatch(verb):
        if not title.label:
            return None
        return Scope(match, node, None, title.node, title.label, "", *node.byte_range)
    if not title.label and not 1 < len(rows_of(match["function"][0])) <= _WRAPPER_LINES:
        return None
    scope = Scope(match, node, Kind.METHOD, title.node, title.text, "", *node.byte_range)
    is_bare = call.receiver is None or verb != short_text(call.callee)
    scope.is_test = title.is_literal and is_bare and bool(verbs.TEST.fullmatch(verb))
    return scope


def _nests(function: Node, call: Call, verb: str, title: Title, is_direct: bool) -> bool:
    if title.is_route or (title.is_literal and (verbs.TEST.fullmatch(verb) or verb == "Run")):
        return True
    if len(rows_of(function)) < _INNER_LINES:
        return False
    if verbs.REGISTERING.fullmatch(verb) or verbs.DEFINER.fullmatch(verb):
        return True
    # A trailing block, or a function that is handed an error, just carries on its caller's work.
    return (
        title.is_literal
        and is_direct
        and function.end_byte <= call.arguments_end
        and not verbs.DEFERRED.fullmatch(verb)
        and not _ERROR_FIRST.match(short_text(function))
    )


def _place(scope: Scope, call: Call, chains: dict[int, int]) -> None:
    """A later link of a chain starts at its dot, and a Rake task at its `desc`."""
    chain, end = call.node.byte_range
    if call.receiver:
        scope.link = call.callee.prev_sibling or call.callee
        if chains.setdefault(chain, end) < end:
            scope.first, scope.start = scope.link, scope.link.start_byte
            if scope.name_node.start_byte < scope.start:
                scope.name_node = call.callee
    elif (above := call.node.prev_named_sibling) and above.type == call.node.type:
        description = read_call(above)
        if description and description.arguments and verb_of(description) == "desc":
            scope.first, scope.doc = above, string_in(description.arguments[0])
