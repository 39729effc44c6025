"""Shell scripts: the test cases of Bats."""

import re

from findfn.parsing import grammar
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language

_TEST = re.compile(rb"^([ \t]*@test .*\S) \{", re.MULTILINE)


def read(source: bytes, language: Language) -> Parsed:
    # As a command and a group, which the query joins again.
    text = _TEST.sub(rb"\1;{", source) if b"@test " in source else source
    root = grammar.parse_as(text, source, language)
    return Parsed(root, text if root.has_error else None)
