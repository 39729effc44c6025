"""A file's comments: which lines they fill, and which one documents a definition."""

from tree_sitter import Node

from findfn.parsing import docs
from findfn.parsing.languages import Language
from findfn.parsing.names import text_of
from findfn.parsing.source import rows_of

_MODIFIERS = (b"", b"private", b"protected", b"module_function")


class Comments:
    def __init__(self, source: bytes, nodes: list[Node]) -> None:
        self._source = source
        self._nodes = nodes
        self._by_last_row = by_last_row(source, nodes)

    def rows(self) -> set[int]:
        """The lines that start with a comment, or inside one."""
        rows = {node.start_point[0] for node in self._by_last_row.values()}
        for node in self._nodes:
            rows.update(rows_of(node)[1:])
        return rows

    def above(self, node: Node, language: Language) -> tuple[str, int]:
        """The text of a node's doc comment, and the first line of the two together."""
        comments, top = self._by_last_row, node.start_point[0]
        marks, opening = language.comment_marks, language.block_comment
        row = top - 1
        if not (row in comments or row - 1 in comments) or not starts_line(self._source, node):
            return "", top
        # Only a block comment may stand a blank line away, and the file's header never does.
        if (distant := comments.get(row - 1)) and row not in comments:
            between = self._source[distant.end_byte : node.start_byte]
            if between.isspace() and distant.start_byte and text_of(distant).startswith(opening):
                row -= 1
        texts: list[str] = []
        while comment := comments.get(row):
            text = text_of(comment).rstrip()
            is_block = text.startswith(opening)
            if is_block and texts and docs.first_sentence(_joined(texts, marks)):
                break
            if not text.startswith("#!"):
                texts.append(text)
            top = comment.start_point[0]
            if is_block:
                break
            row = top - 1
        return _joined(texts, marks), top


def starts_line(source: bytes, node: Node) -> bool:
    start = node.start_byte
    return source[start - node.start_point[1] : start].strip() in _MODIFIERS


def by_last_row(source: bytes, nodes: list[Node]) -> dict[int, Node]:
    return {rows_of(node)[-1]: node for node in nodes if starts_line(source, node)}


def _joined(last_first: list[str], marks: str) -> str:
    return docs.comment_text("\n".join(reversed(last_first)), marks)
