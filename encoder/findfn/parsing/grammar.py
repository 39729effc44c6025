"""Load a language's tree-sitter grammar and query."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import tree_sitter

from findfn.parsing.languages import Language

# One query match: the nodes under each capture name. `queries/README.md` lists the names.
Match = dict[str, list[tree_sitter.Node]]

_QUERIES = Path(__file__).parent / "queries"


def parse(source: bytes, language: Language) -> tree_sitter.Node:
    return tree_sitter.Parser(_grammar(language)).parse(source).root_node


def matches(root: tree_sitter.Node, language: Language) -> list[tuple[int, Match]]:
    """Every match of the language's query, with the number of its pattern."""
    return tree_sitter.QueryCursor(_query(language)).matches(root)


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(language.grammar)())


@cache
def _query(language: Language) -> tree_sitter.Query:
    files = (_QUERIES / f"{name}.scm" for name in language.queries.split())
    return tree_sitter.Query(_grammar(language), "\n".join(f.read_text("utf-8") for f in files))
