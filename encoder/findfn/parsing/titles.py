"""Titles for the functions that are given to a call, such as `POST /users` or `on "close"`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from findfn.parsing import verbs
from findfn.parsing.blocks import MAX_TITLE_LENGTH
from findfn.parsing.call_sites import Call, chain_before

_MAX_SUBJECT_LENGTH = 40
_STRING = re.compile(r"""[a-zA-Z@$]?(["'`])(.*?)(?:\1|$)""", re.DOTALL)
# Also the `purge` of `task purge: :environment`.
_SYMBOL = re.compile(r":([\w?!=]+)|(\w+):\s")
_PATHS = re.compile(r"""\[\s*["'`]/.*|/.+/\w*|%r.+""", re.DOTALL)
# A variable, a constant, a list of them, or a getter such as `() => route.path`.
_SUBJECT = re.compile(r"(?:\(\) => )?([\w$.:\\]+|\[[\w$.,'\" ]+\])")
_PREFIX = re.compile(r"^[$#]\{[\w.]+\}(?=/)")
_KEYWORDS = frozenset({"this", "$this", "self", "null", "nil", "true", "false"})


class Title(NamedTuple):
    text: str
    # Where it comes from.
    node: Node
    # The string, symbol or subject in it.
    label: str = ""
    # The label is a string or a symbol.
    is_literal: bool = False
    is_route: bool = False


def short_text(node: Node) -> str:
    """The start of a node's text, on one line."""
    return " ".join((node.text or b"")[: 4 * MAX_TITLE_LENGTH].decode(errors="ignore").split())


def verb_of(call: Call) -> str:
    verb = short_text(call.callee).lstrip(".\\")
    if call.receiver and verbs.MODIFIER.fullmatch(verb):
        before = _subject(call.receiver).rpartition(".")[2]
        if verbs.TEST.fullmatch(before) or verbs.GROUP.fullmatch(before):
            return before
    return verb


def string_in(node: Node) -> str:
    string = _STRING.match(short_text(node))
    return string[2].strip() if string else ""


def title_of(call: Call, verb: str, function: Node) -> Title:
    before = [node for node in call.arguments[:2] if node.end_byte <= function.start_byte]
    if verb.lower() in ("match", "handle"):
        before.reverse()
    # A route's path may follow its method.
    for node in before if verbs.ROUTE.fullmatch(verb) and verb != "use" else before[:1]:
        if title := _labelled(verb, node):
            return title
    for link in chain_before(call):
        if verbs.NAMING.fullmatch(name := verb_of(link)) and link.arguments:
            is_request = verbs.HTTP.fullmatch(verb)
            if title := _labelled(verb if is_request else name, link.arguments[0]):
                return title
    if before and (subject := _subject(before[0])):
        return Title(f"{verb} {subject}", before[0], subject)
    # As in `$("#save").click(...)`.
    for link in chain_before(call):
        if link.arguments and (string := string_in(link.arguments[0])):
            return Title(f'{verb} "{_cut(string)}"', call.callee)
    receiver = _subject(call.receiver) if call.receiver else ""
    return Title(f"{receiver}.{verb}" if receiver else verb, call.callee)


def _labelled(verb: str, node: Node) -> Title | None:
    text = short_text(node)
    symbol = _SYMBOL.match(text)
    is_request = verbs.HTTP.fullmatch(verb)
    if symbol:
        label = symbol[1] or symbol[2]
    elif _PATHS.fullmatch(text) and (is_request or verbs.ROUTE.fullmatch(verb)):
        label = ", ".join(found[2] for found in _STRING.finditer(text)) or text
    elif not (label := string_in(node) or ("/" if is_request and text in ("''", '""') else "")):
        return None
    label = _cut(_PREFIX.sub("", label))
    is_path = label.startswith(("/", "*", "%r"))
    if is_request and not symbol:
        return Title(f"{verb.upper()} {label}", node, label, True, is_path)
    if verbs.ROUTE.fullmatch(verb) and (is_path or " /" in label):
        return Title(f"{verb} {label}" if is_path else label, node, label, True, True)
    if verbs.DEFINER.fullmatch(verb):
        return Title(label, node, label, True)
    if verb == "command":
        label = re.split(r" [<\[{]", label)[0]
    is_bare = symbol or verb in ("command", "task")
    return Title(f"{verb} {label}" if is_bare else f'{verb} "{label}"', node, label, True)


def _subject(node: Node) -> str:
    if node.end_byte - node.start_byte > _MAX_SUBJECT_LENGTH:
        return ""
    subject = _SUBJECT.fullmatch(short_text(node))
    if not subject or subject[1] in _KEYWORDS or subject[1][0].isdigit():
        return ""
    return subject[1].removesuffix("::class")


def _cut(label: str) -> str:
    return label if len(label) <= MAX_TITLE_LENGTH else label[: MAX_TITLE_LENGTH - 1] + "…"
