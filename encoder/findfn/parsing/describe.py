"""Describe a function that the query found: its extent, doc and signature."""

import re

from tree_sitter import Node

from findfn.parsing import docs
from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.names import text_of
from findfn.parsing.outline import Scope
from findfn.parsing.source import span_of
from findfn.parsing.unit import Kind, Unit

_MAX_SIGNATURE_LENGTH = 300
_LEADING_ANNOTATIONS = re.compile(r"(?:@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))? |#?\[[^\]]*\] )*")
_STRING_START = re.compile(rb"[a-zA-Z]*[\"']")
_TRAILING_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(?:\s|$)")


class Describer:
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

    def describe(self, function: Scope) -> Unit:
        source, match, name = self._source, function.match, function.name_node
        first = whole = self._with_wrappers(function.node)
        while first.start_point[0] - 1 in self._preambles and self._starts_line(first):
            first = self._preambles[first.start_point[0] - 1]
        span, name_span = span_of(source, first, whole), span_of(source, name, name)
        body = match["body"][0] if "body" in match else None

        # The name and the doc are aspects of their own, so the code leaves them out.
        start, end = name.byte_range
        pieces = [source[first.start_byte : start], b"\n" * source.count(b"\n", start, end)]
        if "docstring" in match and (docstring := self._docstring(match["docstring"][0])):
            literal = docstring.text or b""
            pieces += source[end : docstring.start_byte], b"\n" * literal.count(b"\n")
            end = docstring.end_byte
            doc = docs.docstring_text(literal.decode(errors="replace"))
        else:
            doc = self._comment_above(first, span.start.line)
        pieces.append(source[end : whole.end_byte])

        return Unit(
            kind=Kind.METHOD,
            name=function.name,
            container=function.container,
            language=self._language.name,
            range=span,
            name_range=name_span,
            signature=self._signature(function, whole, body),
            doc=doc,
            summary=doc and docs.first_sentence(doc),
            api=function.apis[-1],
            code=b" ".join(pieces),
            has_body=body is not None,
            is_test=name_span.start.line in self._test_lines,
        )

    def _docstring(self, body: Node) -> Node | None:
        if not _STRING_START.match(self._source, body.start_byte) or not body.named_child_count:
            return None
        statement = body.named_child(0)
        if statement is None or statement.type != "expression_statement":
            return None
        return statement if statement.named_children[0].type == "string" else None

    def _with_wrappers(self, node: Node) -> Node:
        while self._wrappers and (parent := node.parent) and parent.type in self._wrappers:
            siblings = (node.prev_named_sibling, node.next_named_sibling)
            if any(sibling and sibling.type == node.type for sibling in siblings):
                break
            node = parent
        return node

    def _comment_above(self, node: Node, row: int) -> str:
        line = row - 1
        has_comment = line in self._comments or line - 1 in self._comments
        if not has_comment or not self._starts_line(node):
            return ""
        # Only a block comment may stand a blank line away, and the file's header never does.
        if (distant := self._comments.get(line - 1)) and line not in self._comments:
            between = self._source[distant.end_byte : node.start_byte]
            if between.isspace() and distant.start_byte and text_of(distant).startswith("/*"):
                line -= 1
        texts: list[str] = []
        while comment := self._comments.get(line):
            text = text_of(comment).rstrip()
            is_block = text.startswith("/*")
            if (
                is_block
                and texts
                and docs.first_sentence(docs.comment_text("\n".join(reversed(texts))))
            ):
                break
            if not text.startswith("#!"):
                texts.append(text)
            if is_block:
                break
            line = comment.start_point.row - 1
        return docs.comment_text("\n".join(reversed(texts)))

    def _signature(self, function: Scope, whole: Node, body: Node | None) -> str:
        start = function.start
        if whole is not function.node and self._source.find(b"\n", whole.start_byte, start) < 0:
            start = whole.start_byte
        end = max(body.start_byte if body else function.end, function.name_node.end_byte)
        text = self._source[start : min(end, start + 4000)].decode(errors="replace")
        if "#" in text or "//" in text:
            text = " ".join(_TRAILING_COMMENT.split(line, 1)[0] for line in text.split("\n"))
        text = " ".join(text.split())
        if text.startswith(("@", "#", "[")):
            text = _LEADING_ANNOTATIONS.sub("", text, 1)
        return (
            text.removesuffix(" end")
            .rstrip(":;{ ")
            .replace("( ", "(")
            .replace(" )", ")")[:_MAX_SIGNATURE_LENGTH]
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
