"""One method's source, read apart from its file, as the published data sets hold it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from tree_sitter import Node

from findfn.base.errors import FindfnError, SkippedFileError
from findfn.parsing import grammar
from findfn.parsing.extract import extract_units
from findfn.parsing.languages import LANGUAGES, Language
from findfn.parsing.source import normalise
from findfn.parsing.unit import Kind, Unit

# No model reads this far, and it bounds the time that one method can take.
MAX_SOURCE_LENGTH = 20_000

_BARE, _IN_CLASS = ("", ""), ("class _ {\n", "\n}")
_SCRIPT_FRAMES = (_BARE, ("const _ =\n", ""), _IN_CLASS, ("_ = {\n", "\n}"), ("const\n", ""))
# Text to put before and after a method, so that it parses. The first that fits is used.
_FRAMES = {
    "java": (_IN_CLASS,),
    "csharp": (_IN_CLASS,),
    "php": (("<?php class _ {\n", "\n}"), ("<?php\n", "\n?>"), ("<?php $_ =\n", ";")),
    "javascript": _SCRIPT_FRAMES,
    "typescript": _SCRIPT_FRAMES,
}
_LANGUAGES = {language.name: language for language in reversed(LANGUAGES)}
_STRINGS = frozenset(
    """
    string string_literal raw_string_literal interpreted_string_literal template_string
    encapsed_string character_literal char_literal heredoc nowdoc heredoc_body regex
    verbatim_string_literal multiline_string_literal
    """.split()
)


def sources_of(text: str, methods: Sequence[Unit]) -> list[str]:
    """The text of each method of a file, without the indentation of its first line."""
    lines = normalise(text).split(b"\n")
    sources = []
    for start, end in (method.range for method in methods):
        own = [*lines[start.line : end.line], lines[end.line][: end.utf8]]
        first = own[0][: start.utf8]
        margin = first[: len(first) - len(first.lstrip())]
        own = [own[0][start.utf8 :], *(line.removeprefix(margin) for line in own[1:])]
        sources.append(b"\n".join(own).decode(errors="replace")[:MAX_SOURCE_LENGTH])
    return sources


def _row(language: str) -> Language:
    if language not in _LANGUAGES:
        raise FindfnError(f"findfn cannot parse the language {language!r}")
    return _LANGUAGES[language]


def extension_of(language: str) -> str:
    return _row(language).extensions.split()[0]


def first_method(file: str, language: str) -> Unit | None:
    with suppress(SkippedFileError):
        units = extract_units(file, _row(language))
        return next((unit for unit in units if unit.kind is Kind.METHOD), None)
    return None


class Snippet:
    def __init__(self, source: str, language: str) -> None:
        self.language = language
        readings = []
        for before, after in _FRAMES.get(language, (_BARE,)):
            framed = normalise(before + source[:MAX_SOURCE_LENGTH] + after)
            root = grammar.parse(framed, _row(language))
            readings.append((root, framed, range(len(before), len(framed) - len(after) - 1)))
            if not root.has_error and not _is_nameless(root):
                break
        self.root, self._framed, self._own = min(
            readings, key=lambda reading: (reading[0].has_error, _is_nameless(reading[0]))
        )

    @property
    def parses(self) -> bool:
        return not self.root.has_error

    @cached_property
    def leaves(self) -> list[Node]:
        """The code tokens. A string is one, and comments and doc strings are none."""
        return [
            node
            for node, is_code in self._pieces()
            if is_code and node.start_byte in self._own and node.end_byte > node.start_byte
        ]

    @property
    def tokens(self) -> list[str]:
        return [
            self._framed[leaf.start_byte : leaf.end_byte].decode(errors="replace")
            for leaf in self.leaves
        ]

    def file(self, keep_comments: bool = False) -> str:
        """A source file that holds the method. Doc strings count as comments."""
        kept, start = [], 0
        for node, is_code in self._pieces():
            if not is_code and not keep_comments:
                # A body that is only a doc string must stay a body.
                is_body = "comment" not in node.type and not node.next_named_sibling
                kept += [self._framed[start : node.start_byte], b"..." if is_body else b" "]
                start = node.end_byte
        return b"".join([*kept, self._framed[start:]]).decode(errors="replace")

    def _pieces(self) -> Iterator[tuple[Node, bool]]:
        """Each leaf in order, and whether it is code."""
        waiting = [self.root]
        has_docstrings = self.language == "python"
        while waiting:
            node = waiting.pop()
            kind = node.type
            if kind.endswith("comment") or (
                has_docstrings and kind == "expression_statement" and _is_only_a_string(node)
            ):
                yield node, False
            elif kind in _STRINGS or not node.child_count:
                yield node, True
            else:
                waiting += reversed(node.children)


def _is_only_a_string(statement: Node) -> bool:
    return [child.type for child in statement.children] in (["string"], ["concatenated_string"])


def _is_nameless(root: Node) -> bool:
    """`function () {}` and `f: function () {}` parse alone, but not as methods."""
    statement = root.named_child(0) if root.named_child_count else None
    if statement is None or statement.type != "expression_statement":
        return statement is not None and statement.type == "labeled_statement"
    kinds = ("function_expression", "arrow_function", "generator_function")
    return statement.children[0].type in kinds
