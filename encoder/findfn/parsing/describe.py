"""Describe a definition that the query found: its extent, doc and signature."""

import re

from tree_sitter import Node

from findfn.parsing import docs
from findfn.parsing.blocks import title_of_run
from findfn.parsing.comments import Comments, by_last_row, starts_line
from findfn.parsing.grammar import Match
from findfn.parsing.languages import Language
from findfn.parsing.scope import Scope
from findfn.parsing.source import rows_of, span_of
from findfn.parsing.unit import Kind, Span, Unit
from findfn.parsing.words import without_keywords

_MAX_SIGNATURE_LENGTH = 300
_LEADING_ANNOTATIONS = re.compile(r"(?:@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))? |#?\[[^\]]*\] )*")
_STRING_START = re.compile(rb"[a-zA-Z]*[\"']")
_REMARK = re.compile(rb"(?<!\n)[,; \t]*((?:#|//|/\*|--).*)")
_TRAILING_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(?:\s|$)")


class Describer:
    def __init__(
        self, source: bytes, language: Language, found: dict[str, list[Match]], comments: Comments
    ) -> None:
        self._source, self._language, self._comments = source, language, comments
        self._wrappers = language.wrappers.split()
        self._last_start = 0
        self._preambles = by_last_row(source, [match["preamble"][0] for match in found["preamble"]])
        self._test_lines = {row for match in found["test"] for row in rows_of(match["test"][0])}

    def describe(self, scope: Scope) -> Unit:
        source, match, name = self._source, scope.match, scope.name_node
        whole = self._with_wrappers(scope.node)
        first = scope.first or whole
        while (
            self._preambles
            and first.start_point[0] - 1 in self._preambles
            and starts_line(source, first)
        ):
            first = self._preambles[first.start_point[0] - 1]
        last, inner_doc = scope.last or whole, self._inner_doc(match, whole)
        if inner_doc and inner_doc.end_byte > last.end_byte:
            last = inner_doc
        span, name_span = span_of(source, first, last), span_of(source, name, name)
        body = match["body"][0] if "body" in match else None

        # The name and the doc are aspects of their own, so the code leaves them out.
        start, end = name.byte_range
        pieces = [source[first.start_byte : start], b"\n" * source.count(b"\n", start, end)]
        if docstring := inner_doc or (
            "docstring" in match and self._docstring(match["docstring"][0])
        ):
            literal = docstring.text or b""
            pieces += source[end : docstring.start_byte], b"\n" * literal.count(b"\n")
            end = docstring.end_byte
            doc, top = literal.decode(errors="replace"), span.start.line
            marks = self._language.comment_marks
            doc = docs.comment_text(doc, marks) if inner_doc else docs.docstring_text(doc)
        else:
            doc, top = self._comments.above(first, self._language)
        pieces.append(source[end : last.end_byte])
        if not scope.is_function and not doc:
            doc = self._remark_after(whole)
        elif scope.link and not doc:
            doc = self._comments.above(scope.link, self._language)[0]
        doc = scope.doc or doc

        return Unit(
            kind=scope.kind or Kind.METHOD,
            name=scope.name,
            container=scope.container,
            language=self._language.name,
            range=span,
            name_range=name_span,
            signature=self._signature(scope, whole, body),
            doc=doc,
            summary=doc and docs.first_sentence(doc),
            api=scope.apis[-1] if scope.is_function else [],
            code=without_keywords(b" ".join(pieces), self._language.keywords),
            has_body=body is not None or not scope.is_function,
            is_test=scope.is_test or "title" in match or name_span.start.line in self._test_lines,
            lines_above=span.start.line - top,
        )

    def describe_run(self, values: list[Scope]) -> Unit:
        unit = self.describe(values[0])
        if len(values) > 1:
            source, first, last = self._source, values[0].node, values[-1].node
            unit.members = [value.name for value in values]
            unit.name = title_of_run(unit.members)
            unit.range = Span(unit.range.start, span_of(source, first, last).end)
            unit.code = source[first.start_byte : source.find(b"\n", last.end_byte - 1)]
            if not unit.lines_above:
                unit.doc = unit.summary = ""
        return unit

    def _inner_doc(self, match: Match, whole: Node) -> Node | None:
        """A doc comment inside a definition, or between it and a blank line."""
        if "doc" not in match:
            return None
        doc = match["doc"][0]
        is_next = doc.start_point[0] <= whole.end_point[0] + 1
        is_last = self._source.startswith(b"\n\n", doc.end_byte)
        return doc if doc.start_byte < whole.end_byte or (is_next and is_last) else None

    def _remark_after(self, node: Node) -> str:
        """A comment that ends its last line, as in `TIMEOUT = 30  # seconds`."""
        remark = _REMARK.match(self._source, node.end_byte)
        text = remark[1].decode(errors="replace").rstrip() if remark else ""
        return text and docs.comment_text(text, self._language.comment_marks)

    def _docstring(self, body: Node) -> Node | None:
        if not _STRING_START.match(self._source, body.start_byte) or not body.named_child_count:
            return None
        statement = body.named_child(0)
        if statement is None or statement.type != "expression_statement":
            return None
        return statement if statement.named_children[0].type == "string" else None

    def _with_wrappers(self, node: Node) -> Node:
        # To find a node's parent takes a walk from the root. A wrapper starts after the last
        # definition did, so the text between the two can rule one out.
        start, sign = node.start_byte, self._language.wrapper_sign
        since, self._last_start = self._last_start if self._last_start < start else 0, start
        if sign and self._source.find(sign, since, start) < 0:
            return node
        while self._wrappers and (parent := node.parent) and parent.type in self._wrappers:
            siblings = (node.prev_named_sibling, node.next_named_sibling)
            if any(sibling and sibling.type == node.type for sibling in siblings):
                break
            node = parent
        return node

    def _signature(self, scope: Scope, whole: Node, body: Node | None) -> str:
        start = scope.start
        is_wrapped = whole is not scope.node and not scope.first
        if is_wrapped and self._source.find(b"\n", whole.start_byte, start) < 0:
            start = whole.start_byte
        name_end = scope.name_node.end_byte
        if scope.is_function:
            end = min(body.start_byte if body else scope.end, scope.node.end_byte)
            if "doc" in scope.match:
                end = min(end, scope.match["doc"][0].start_byte)
            end = max(end, name_end)
        else:
            line_start = self._source.rfind(b"\n", 0, name_end) + 1
            # A typedef's name may follow its fields.
            start = start if self._source.startswith(b"}", line_start) else max(start, line_start)
            end = min(scope.end, self._source.find(b"\n", name_end))
        text = self._source[start : min(end, start + 4000)].decode(errors="replace")
        if "#" in text or "//" in text:
            text = " ".join(_TRAILING_COMMENT.split(line, 1)[0] for line in text.split("\n"))
        if (mark := self._language.line_comment) and mark in text:
            text = " ".join(line.partition(mark)[0] for line in text.split("\n"))
        text = " ".join(text.split())
        if text.startswith(("@", "#", "[")) and not self._language.at_keywords:
            text = _LEADING_ANNOTATIONS.sub("", text, 1)
        if scope.is_function:
            text = text.removesuffix(" =").removesuffix(",")
        return (
            text.removesuffix(" end")
            .rstrip(":;{ ")
            .replace("( ", "(")
            .replace(" )", ")")[:_MAX_SIGNATURE_LENGTH]
        )
