"""Docs, by heading."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from findfn.parsing.formats.paragraphs import prose_sections, untitled
from findfn.parsing.formats.sections import Section, Text, blocks_of
from findfn.parsing.unit import Unit


class Heading(NamedTuple):
    level: int
    label: str
    row: int
    # Its lines, with those that draw it.
    rows: range


_FRONT_MATTER = re.compile(r"\n(---|\+\+\+)[ \t]*\n(?:.*\n){0,100}?\1[ \t]*(?=\n)")
_FRONT_TITLE = re.compile(r"\ntitle *[:=] *[\"']?(.*[^\s\"'])")
# In these patterns, a match without a title is a stretch where headings do not count.
_MARKDOWN = re.compile(
    r"\n[ \t]*+(?:(?:[-*+]|\d+\.) +)?(?P<fence>`{3,}+(?!.*`)|~{3,}+)"
    r"(?s:.*?)(?:\n[ \t]*(?P=fence)[`~]*[ \t]*(?=\n)|\Z)"
    r"|\n<!--(?s:.*?)(?:-->|\Z)"
    r"|\n {0,3}(?P<level>#{1,6})[ \t]++(?P<title>.+)"
    r"|\n[ \t]*<h(?P<tag>[1-6])\b[^<>\n]*>(?P<tagged>.+)"
    r"|(?:\A|(?<=\n))\n {0,3}(?P<underlined>[^\s>|*-].*+)\n {0,3}(?P<line>=+|--+)[ \t]*(?=\n)"
)
MARKED = {
    "asciidoc": r"\n(?P<fence>-{4,}|\.{4,}|/{4,}|```)\w*(?=\n)(?s:.*?)(?:\n(?P=fence)(?=\n)|\Z)"
    r"|\n(?P<level>={1,6})[ \t]++(?P<title>.+)",
    "org": r"\n(?P<level>\*+)[ \t]++(?P<title>.+)",
    "pod": r"\n=head(?P<level>\d)[ \t]++(?P<title>.+)",
    "man": r"\n\.(?P<level>TH|S[HhSs])[ \t]++\"?(?P<title>(?<=TH )\S+|[^\"\n]+)",
    "tex": r"\n[\\@](?P<level>chapter|(?:sub)*section)\*?[{ ](?P<title>[^}\n]+)",
}
_LEVELS = {"chapter": 0, "th": 0, "sh": 1, "ss": 2, "1": 1, "2": 2, "3": 3, "4": 4}
_UNDERLINE = re.compile(r"""\n([-=~^"'`#*+_.:])\1{2,}+[ \t]*(?=\n)""")
_HASH_HEADING = re.compile(r"\n##? \w.*\n\n")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_INLINE_MARKUP = re.compile(
    r"\{#[^{}]*\}|</?(?:a|h\d|img|span|code|b|em|br)\b[^<>]*>|:\w+:(?=`)|\*\*|`"
)
_PROSE = re.compile(r"(?!Default:)[*_`\"(]*[^\W\d_]|:\w+:`|\[\w")
# A label, or a directive that names what the section is about.
_ANCHORS = (".. _", ".. setting::", ".. templatetag::", "[[", "[#", "<a name=", "<a id=")
_SUMMARY_ROWS = 16


def markdown_blocks(text: Text) -> list[Unit]:
    return _blocks(text, _markdown_headings(text))


def rst_blocks(text: Text) -> list[Unit]:
    return _blocks(text, _underlined_headings(text))


def plain_blocks(text: Text) -> list[Unit]:
    """Plain text often borrows the headings of reST or Markdown."""
    headings = list(_underlined_headings(text))
    if not headings and _HASH_HEADING.search(text.text):
        return markdown_blocks(text)
    return _blocks(text, headings)


def marked_blocks(layout: str, text: Text) -> list[Unit]:
    """For the formats in which a heading is one line, and a mark gives its level."""
    headings = [
        Heading(_LEVELS.get(mark.lower(), len(mark)), found["title"], row, range(row, row + 1))
        for row, found in text.find(re.compile(MARKED[layout]))
        if (mark := found["level"])
    ]
    return _blocks(text, headings)


def _markdown_headings(text: Text) -> Iterator[Heading]:
    body = 0
    if matter := _FRONT_MATTER.match(text.text):
        body = matter[0].count("\n")
        if title := _FRONT_TITLE.search(matter[0]):
            yield Heading(0, title[1], matter[0].count("\n", 0, title.start()), range(body))
    for row, found in text.find(_MARKDOWN):
        if row < body:
            continue
        if found["title"]:
            label = found["title"].rstrip()
            bare = label.rstrip("#")
            label = bare if bare.endswith(" ") else label
            yield Heading(len(found["level"]), label, row, range(row, row + 1))
        elif found["tagged"]:
            yield Heading(int(found["tag"]), found["tagged"], row, range(row, row + 1))
        elif found["underlined"]:
            level = 1 if "=" in found["line"] else 2
            yield Heading(level, found["underlined"], row, range(row, row + 2))


def _underlined_headings(text: Text) -> Iterator[Heading]:
    """As in reST, a style's level is the order in which it first appears."""
    levels: dict[tuple[str, bool], int] = {}
    for row, found in text.find(_UNDERLINE):
        line, label = found[0].strip(), text.rows[row - 1] if row else ""
        above = text.rows[row - 2].rstrip() if row > 1 else ""
        has_overline = above == line
        if (
            any(map(str.isalnum, label))
            and (has_overline or not (label[0].isspace() or (above and above[:2] != "..")))
            and (len(line) > 3 or len(label.strip()) <= 3)
        ):
            level = levels.setdefault((found[1], has_overline), len(levels))
            yield Heading(level, label, row - 1, range(row - 1 - has_overline, row + 1))


def _blocks(text: Text, found: Iterable[Heading]) -> list[Unit]:
    titled = [(heading, title) for heading in found if (title := _plain(heading.label))]
    if not titled:
        return blocks_of(text, prose_sections(text))
    starts = [_start_of(text, heading) for heading, _ in titled]
    opening = range(starts[0])
    sections = untitled(text, opening) if _summary(text, opening) else []
    parents: list[tuple[int, str]] = []
    # Headings that have no text of their own open the next section.
    empty: list[Section] = []
    for (heading, title), start, stop in zip(titled, starts, [*starts[1:], None], strict=True):
        while parents and parents[-1][0] >= heading.level:
            parents.pop()
        container = parents[-1][1] if parents else ""
        parents.append((heading.level, title))
        body = text.lines.trimmed(
            range(heading.rows.stop, len(text.rows) if stop is None else stop)
        )
        section = Section(start, title, heading.label.strip(), heading.row, container)
        section.names = (title,)
        if body or stop is None:
            section.doc = _summary(text, body)
            if empty:
                section.start = empty[0].start
                section.names += tuple(each.title for each in empty)
            sections.append(section)
            empty = []
        else:
            empty.append(section)
    return blocks_of(text, sections)


def _start_of(text: Text, heading: Heading) -> int:
    start = heading.rows.start
    above = start - 1 if start and not text.rows[start - 1] else start
    top = text.top_of(above, _ANCHORS)
    return top if top < above else start


def _plain(markup: str) -> str:
    return _INLINE_MARKUP.sub("", _LINK.sub(r"\1", markup[:600])).strip()


def _summary(text: Text, rows: range) -> str:
    """The start of the first paragraph that is prose."""
    for row in rows[:_SUMMARY_ROWS]:
        line = text.rows[row]
        if line.startswith(("```", "~~~")):
            break
        if _PROSE.match(line):
            return _plain("\n".join(text.rows[row : min(row + 4, rows.stop)]).partition("\n\n")[0])
    return ""
