"""Load a language's tree-sitter grammar and query."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import tree_sitter

from findfn.parsing.languages import Language
from findfn.parsing.skimming import Skimmed

# One query match: the nodes under each capture name. `queries/README.md` lists the names.
Match = dict[str, list[tree_sitter.Node]]

_QUERIES = Path(__file__).parent / "queries"
# By leading capture.
_ROLES = {
    name: name for name in ("call", "variable", "comment", "preamble", "test", "constant", "import")
}
_ROLES |= dict.fromkeys(("function", "class", "container"), "definition")


class Parsed(NamedTuple):
    root: tree_sitter.Node
    # The text that was parsed, if an error may have spread in it.
    broken: bytes | None
    # What the bodies held that were emptied.
    skimmed: Skimmed | None = None


def parse(source: bytes | bytearray, language: Language) -> tree_sitter.Node:
    return tree_sitter.Parser(_grammar(language)).parse(source).root_node


def parse_as(rewritten: bytes | bytearray, source: bytes, language: Language) -> tree_sitter.Node:
    """The tree of `rewritten`, whose nodes have the `text` at the same offsets in `source`."""
    # A tree reads its nodes' text from the buffer that it was parsed from.
    buffer = bytearray(rewritten)
    root = parse(buffer, language)
    buffer[:] = source
    return root


def matches(root: tree_sitter.Node, language: Language) -> defaultdict[str, list[Match]]:
    """The matches of the language's query by role, those of earlier patterns first."""
    query = _query(language)
    by_pattern: list[list[Match]] = [[] for _ in range(query.pattern_count)]
    for pattern, match in tree_sitter.QueryCursor(query).matches(root):
        by_pattern[pattern].append(match)
    found = defaultdict[str, list[Match]](list)
    for group in filter(None, by_pattern):
        found[_ROLES[next(capture for capture in _ROLES if capture in group[0])]] += group
    return found


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(language.grammar)())


@cache
def _query(language: Language) -> tree_sitter.Query:
    files = (_QUERIES / f"{name}.scm" for name in language.queries.split())
    return tree_sitter.Query(_grammar(language), "\n".join(f.read_text("utf-8") for f in files))
