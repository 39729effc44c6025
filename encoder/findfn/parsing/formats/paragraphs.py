"""Text of no known structure, by paragraph."""

import re

from findfn.parsing.docs import comment_text
from findfn.parsing.formats.sections import Section, Text, blocks_of
from findfn.parsing.unit import Unit

# A file makes about this many blocks, each of at least so many lines.
_BLOCKS = 4
_FEWEST_LINES, _MOST_LINES = 3, 40
_DEEPEST_CUT = 4

_MODIFIERS = "public private protected static export async pure recursive local abstract"
_KEYWORDS = """
    function func fun fn def defn defun defmacro define defmethod sub subroutine proc procedure
    macro task class struct interface enum trait type module contract entity message service model
    resource data variable output config menuconfig create alter @mixin @function @keyframes
"""
_DEFINITION = re.compile(
    rf"\(?(?:(?:{'|'.join(_MODIFIERS.split())}) +)*(?:{'|'.join(_KEYWORDS.split())})(?:[-!]? +|(?<=function|...macro)\()"
    r"(?:(?:or replace|unique|temporary|materialized|if not exists|table|index|view|function|trigger"
    r"|procedure|type|\"\w+\") +)*[\"`]?(?P<name>[a-z_][\w.:#-]*+)(?! *=[^\n]*;)"
    r"|(?P<assigned>[\w.]++) *(?:<-|=) *function\b",
    re.IGNORECASE,
)
_GAP = re.compile(r"\n[ \t]*(?=\n([ \t]*+)[^\s})\]])")
_COMMENT = re.compile(
    r"//|/\*|<!--|\{#|\{-|\(\*|--|#(?![\w-]+ *[{,])|[;%!']|\*(?: |/|$)|\" |(?i:rem )"
)
_PREAMBLE = re.compile(
    r"<[?!/]|/dts-v1/|\{% (?:load|extends|end)|[\W\d_]*$"
    r"|(?i:@?(?:import|use|using|include|require|package|syntax|charset|echo off|end)\b)"
)
_LICENCE = re.compile(r"copyright|licen[cs]e", re.IGNORECASE)
_PLAIN_WORDS = re.compile(r"[\s#/*;]*[^\W\d_]")
_TITLE_END = " \t{(:;,\\"


def code_blocks(text: Text) -> list[Unit]:
    """A definition starts a block. Other paragraphs join until they are of a useful size."""
    starts = _starts(text, at_definitions=True)
    sections: list[Section] = []
    for rows in map(range, starts, [*starts[1:], len(text.rows)]):
        # The parts of a long definition keep its title. Other parts get their own.
        for part in text.lines.parts(rows):
            if section := _section(text, part):
                sections.append(section)
                if section.names:
                    break
    return blocks_of(text, sections or untitled(text, range(len(text.rows))))


def _section(text: Text, rows: range) -> Section | None:
    """None if it says too little to stand alone, as imports and closing tags do."""
    row = _telling_row(text, rows)
    if row is None:
        return None
    line = text.rows[row].strip()[:200]
    title = line.rstrip(_TITLE_END) or line
    comments = "\n".join(text.rows[_top_of_comment(text, row, rows.start) : row])
    doc = "" if _LICENCE.search(comments) else comment_text(comments).lstrip("-;%!'\" ")
    found = _DEFINITION.match(line)
    names = (found["name"] or found["assigned"],) if found else ()
    return Section(rows.start, title, title, row, doc=doc, names=names)


def prose_sections(text: Text) -> list[Section]:
    """Each is titled by its first line with words."""
    starts = _starts(text, at_definitions=False)
    ends = [*starts[1:], len(text.rows)]
    return [each for rows in map(range, starts, ends) for each in untitled(text, rows)]


def untitled(text: Text, rows: range) -> list[Section]:
    """A section for text that has no heading, unless it is blank."""
    if not (rows := text.lines.trimmed(rows)):
        return []
    row = next((row for row in rows if _PLAIN_WORDS.match(text.rows[row])), rows.start)
    title = text.rows[row].strip()[:200]
    return [Section(rows.start, title, title, row)]


def _starts(text: Text, at_definitions: bool) -> list[int]:
    fewest = min(max(len(text.rows) // _BLOCKS, _FEWEST_LINES), _MOST_LINES)
    starts = [0]
    for blank, gap in text.find(_GAP):
        row, indent = blank + 1, len(gap[1].expandtabs(_DEEPEST_CUT))
        # An indented paragraph is a poor place to cut, so it takes a longer block to do so.
        if row - starts[-1] >= fewest + (indent and 10 + 10 * (indent // _DEEPEST_CUT)) or (
            at_definitions and indent <= _DEEPEST_CUT and _defines(text, row, bool(indent))
        ):
            starts.append(row)
    return starts


def _defines(text: Text, row: int, is_indented: bool) -> bool:
    """Whether a paragraph is a definition, with or without comments above it."""
    for line in text.rows[row : row + 20]:
        line = line.lstrip()
        if not _COMMENT.match(line):
            return bool(_DEFINITION.match(line)) and (not is_indented or "(" in line)
    return False


def _telling_row(text: Text, rows: range) -> int | None:
    """The first line that is neither comment nor preamble."""
    closer = ""
    for row in rows:
        line = text.rows[row].strip()
        closer = closer or ("*/" if line.startswith("/*") else "-->" * line.startswith("<!--"))
        if closer:
            closer = "" if closer in line else closer
        elif not (_COMMENT.match(line) or _PREAMBLE.match(line)):
            return row
    return None


def _top_of_comment(text: Text, row: int, limit: int) -> int:
    while row > limit and _COMMENT.match(text.rows[row - 1].lstrip()):
        row -= 1
    return row
