"""Makefiles by target, and Dockerfiles by stage."""

import re

from findfn.parsing.docs import comment_text
from findfn.parsing.formats.paragraphs import code_blocks
from findfn.parsing.formats.sections import Section, Text, blocks_of
from findfn.parsing.unit import Unit

_MAKE = re.compile(
    r"\n(?:define +(?P<macro>\S+)(?s:.*?)(?:\nendef|\Z)"
    r"|(?:export +|override +)?(?P<variable>[^\s:#=?+!]++)[ \t]*(?:[?+!]|:{1,3})?="
    r"|(?!\.PHONY|ifn?eq|else)(?P<target>(?=[^\s:#=])(?:\$\([^()\n]*\)|[^:#=\n])*+):(?!:*=)"
    r"(?:[^\n#]*+## *(?P<help>.*))?)(?:.*\\\n)*+"
)
_STAGE = re.compile(
    r"\n[ \t]*+(?P<line>FROM[ \t]+(?:--\S+ +)*\S+(?:[ \t]+AS[ \t]+(?P<stage>\S+))?)[ \t]*(?=[#\n])"
    r"|<<-?[\"']?(?P<end>\w+)(?s:.*?)(?:\n\t*(?P=end)(?=\n)|\Z)",
    re.IGNORECASE,
)


def make_blocks(text: Text) -> list[Unit]:
    sections = []
    for row, found in text.find(_MAKE):
        name = (found["macro"] or found["variable"] or found["target"]).strip()
        section = _section(text, row, name, tuple(name.split()))
        section.doc = found["help"] or section.doc
        section.is_minor = bool(found["variable"])
        sections.append(section)
    return blocks_of(text, sections, list_titles=True) or code_blocks(text)


def docker_blocks(text: Text) -> list[Unit]:
    sections = [
        _section(text, row, found["line"], (found["stage"],) if found["stage"] else ())
        for row, found in text.find(_STAGE)
        if found["line"]
    ]
    return blocks_of(text, sections) or code_blocks(text)


def _section(text: Text, row: int, title: str, names: tuple[str, ...]) -> Section:
    start = text.top_of(row, ("#", ".PHONY"))
    comments = [line for line in text.rows[start:row] if not line.startswith((".", "# syntax="))]
    return Section(start, title, title, row, doc=comment_text("\n".join(comments)), names=names)
