"""C#: the grammar skips every branch of an `#if` but the first."""

import re

from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language
from findfn.parsing.repairs.branches import flatten
from findfn.parsing.repairs.draft import COMMENT, STRING, Draft

_PROSE = re.compile(
    rb'%b|""".*?"""|@\$?"(?:[^"]++|"")*+"|%b|\n[ \t]*#[^\n]*' % (COMMENT, STRING), re.DOTALL
)
_CONDITION = re.compile(rb"#[ \t]*endif")


def read(source: bytes, language: Language) -> Parsed:
    draft = Draft(source, language, _PROSE)
    if _CONDITION.search(source):
        flatten(draft)
    return draft.reading()
