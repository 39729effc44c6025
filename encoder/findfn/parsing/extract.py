"""Find the methods of a source file."""

import re
from bisect import bisect_left
from collections import defaultdict

from tree_sitter import Node

from findfn.parsing import docs, grammar
from findfn.parsing.calls import CallResolver
from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.method import Method, Span
from findfn.parsing.names import text_of
from findfn.parsing.outline import Outline, Scope
from findfn.parsing.recovery import blank_broken_blocks, is_derailed
from findfn.parsing.source import normalise, position_at
from findfn.parsing.words import code_words

_MAX_SIGNATURE_LENGTH = 300
_ROLES = ("call", "variable", "comment", "function", "class", "preamble", "test")
_LEADING_ANNOTATIONS = re.compile(r"(?:@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))? |#?\[[^\]]*\] )*")


def extract_methods(text: str, language: Language) -> list[Method]:
    """Every function and method in `text`, in source order."""
    source = normalise(text)
    readable = re.sub(language.noise, _blank_group, source) if language.noise else source
    root = grammar.parse(readable, language)
    methods = _methods(root, source, language)
    if is_derailed(root, language):
        mended = grammar.parse(blank_broken_blocks(readable, language), language)
        methods = _merge(_methods(mended, source, language), methods)
    return methods


def _blank_group(found: re.Match[bytes]) -> bytes:
    return found[0].replace(found[1], b" " * len(found[1]), 1)


def _merge(rescued: list[Method], first_reading: list[Method]) -> list[Method]:
    """The rescued methods, and those of the first reading that swallow none of them."""
    # Where both readings agree on a method, the first has seen all of its lines.
    unblanked = {(method.container, method.range): method for method in first_reading}
    rescued = [unblanked.get((method.container, method.range), method) for method in rescued]
    names = sorted(method.name_range.start for method in rescued)
    others = [
        method
        for method in first_reading
        if bisect_left(names, method.range.start) == bisect_left(names, method.range.end)
    ]
    return sorted(rescued + others, key=lambda method: method.range.start)


def _methods(root: Node, source: bytes, language: Language) -> list[Method]:
    definitions = []
    found: defaultdict[str, list[Match]] = defaultdict(list)
    for pattern, match in grammar.matches(root, language):
        for role in _ROLES:
            if role in match:
                found[role].append(match)
                if role in ("function", "class"):
                    definitions.append((pattern, match))
                break
    outline = Outline(definitions)
    CallResolver(outline, language).run(found["call"], found["variable"])
    describer = _Describer(source, language, found)
    return [describer.describe(function) for function in outline.functions]


class _Describer:
    def __init__(self, source: bytes, language: Language, found: dict[str, list[Match]]) -> None:
        self._source = source
        self._language = language
        self._wrappers = language.wrappers.split()
        self._comments = self._by_last_line([match["comment"][0] for match in found["comment"]])
        self._preambles = self._by_last_line([match["preamble"][0] for match in found["preamble"]])
        self._test_lines: set[int] = set()
        for match in found["test"]:
            node = match["test"][0]
            self._test_lines.update(range(node.start_point.row, node.end_point.row + 1))

    def describe(self, function: Scope) -> Method:
        match, name = function.match, function.name_node
        whole = self._with_wrappers(function.node)
        first = whole
        while self._starts_line(first) and first.start_point.row - 1 in self._preambles:
            first = self._preambles[first.start_point.row - 1]
        body = match["body"][0] if "body" in match else None
        docstring = _docstring(match["docstring"][0]) if "docstring" in match else None
        doc = docs.docstring_text(text_of(docstring)) if docstring else self._comment_above(first)

        # The name and the doc are aspects of their own, so the tokens leave them out.
        pieces, start = [], first.start_byte
        for hole in (name, docstring) if docstring else (name,):
            pieces.append(self._source[start : hole.start_byte])
            pieces.append(b"\n" * (hole.end_point.row - hole.start_point.row))
            start = hole.end_byte
        pieces.append(self._source[start : whole.end_byte])
        code = b" ".join(pieces)

        return Method(
            name=function.name,
            container=function.container,
            language=self._language.name,
            range=self._span(first, whole),
            name_range=self._span(name, name),
            signature=self._signature(function, whole, body),
            doc=doc,
            summary=docs.first_sentence(doc),
            api=function.api,
            code=code,
            words=code_words(code),
            has_body=body is not None,
            is_test=name.start_point.row in self._test_lines,
        )

    def _with_wrappers(self, node: Node) -> Node:
        while self._wrappers and (parent := node.parent) and parent.type in self._wrappers:
            siblings = (node.prev_named_sibling, node.next_named_sibling)
            if any(sibling and sibling.type == node.type for sibling in siblings):
                break
            node = parent
        return node

    def _comment_above(self, node: Node) -> str:
        if not self._starts_line(node):
            return ""
        line = node.start_point.row - 1
        # Only a block comment may stand a blank line away, and the file's header never does.
        if (distant := self._comments.get(line - 1)) and line not in self._comments:
            between = self._source[distant.end_byte : node.start_byte]
            if between.isspace() and distant.start_byte and text_of(distant).startswith("/*"):
                line -= 1
        texts: list[str] = []
        while comment := self._comments.get(line):
            text = text_of(comment).rstrip()
            is_block = text.startswith("/*")
            if is_block and docs.first_sentence(docs.comment_text("\n".join(reversed(texts)))):
                break
            if not text.startswith("#!"):
                texts.append(text)
            if is_block:
                break
            line = comment.start_point.row - 1
        return docs.comment_text("\n".join(reversed(texts)))

    def _signature(self, function: Scope, whole: Node, body: Node | None) -> str:
        name, node = function.name_node, function.node
        start = (whole if whole.start_point.row == node.start_point.row else node).start_byte
        end = max(body.start_byte if body else node.end_byte, name.end_byte)
        lines = self._source[start : min(end, start + 4000)].decode(errors="replace").split("\n")
        text = " ".join(" ".join(map(_without_comment, lines)).split())
        annotations = _LEADING_ANNOTATIONS.match(text)
        text = text[annotations.end() if annotations else 0 :]
        return (
            text.removesuffix(" end")
            .rstrip(":;{ ")
            .replace("( ", "(")
            .replace(" )", ")")[:_MAX_SIGNATURE_LENGTH]
        )

    def _span(self, first: Node, last: Node) -> Span:
        return Span(
            position_at(self._source, first.start_byte, first.start_point),
            position_at(self._source, last.end_byte, last.end_point),
        )

    def _starts_line(self, node: Node) -> bool:
        before = self._source[node.start_byte - node.start_point.column : node.start_byte]
        return before.strip() in (b"", b"private", b"protected", b"module_function")

    def _by_last_line(self, nodes: list[Node]) -> dict[int, Node]:
        # Some grammars count the newline as part of a comment.
        return {
            node.end_point.row - (node.end_point.column == 0): node
            for node in nodes
            if self._starts_line(node)
        }


def _docstring(body: Node) -> Node | None:
    statement = body.named_child(0) if body.named_child_count else None
    if statement is None or statement.type != "expression_statement":
        return None
    return statement if statement.named_children[0].type == "string" else None


def _without_comment(line: str) -> str:
    return re.split(r"(?:^|\s)(?:#|//)(?:\s|$)", line, maxsplit=1)[0]
