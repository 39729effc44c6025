"""Shell scripts: the test cases of Bats."""

import re

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.languages import Language

_TEST = re.compile(rb"^([ \t]*@test .*\S) \{", re.MULTILINE)


def read(source: bytes, language: Language) -> tuple[Node, bytes | None]:
    # As a command and a group, which the query joins again.
    text = _TEST.sub(rb"\1;{", source) if b"@test " in source else source
    root = grammar.parse_as(text, source, language)
    return root, text if root.has_error else None
