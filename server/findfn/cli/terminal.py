"""Hits for people: each with a link, and its best lines in colour."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.style import Style
from rich.syntax import Syntax, SyntaxTheme
from rich.text import Text

from findfn.base.logs import printable
from findfn.cli.output import location, position, reasons
from findfn.index.excerpts import BEST_LINES, Excerpt, Excerpts
from findfn.index.hit import Hit

_GUTTER = 8
# How far back the highlighter reads, to know whether a line is inside a string or a comment.
_CONTEXT_LINES = 60
_STYLES = {"Keyword": "magenta", "Tag": "magenta", "String": "yellow", "Comment": "dim"}


class _Theme(SyntaxTheme):
    """Few colours, so that the query's words stand out. They are the terminal's own."""

    def get_style_for_token(self, token_type: tuple[str, ...]) -> Style:
        return Style.parse(next(filter(None, map(_STYLES.get, token_type)), "none"))

    def get_background_style(self) -> Style:
        return Style.null()


def show_hits(hits: Sequence[Hit], excerpts: Excerpts) -> None:
    console = Console(highlight=False)
    budget = BEST_LINES._replace(width=min(max(console.width, 40), BEST_LINES.width))
    for hit in hits:
        console.print(_heading(hit), soft_wrap=True)
        excerpt = excerpts.of(hit, budget)
        rows = list(_code(hit, excerpt)) if excerpt else []
        if about := excerpt.summary if excerpt else "(This file has just changed.)":
            rows.insert(0, Text(" " * _GUTTER + about, "italic"))
        for row in rows:
            console.print(row, no_wrap=True, overflow="ellipsis")
        for reason in reasons(hit):
            console.print(Text(" " * _GUTTER + reason, "blue"), soft_wrap=True)


def _heading(hit: Hit) -> Text:
    # People count cells from 1.
    cell = f" in cell {hit.unit.cell[0] + 1}" if hit.unit.cell else ""
    return Text.assemble(
        (printable(hit.title), "bold cyan"),
        (f"  {hit.unit.kind}{cell}  ", "dim"),
        (printable(f"{hit.library.label}  ") if hit.library else "", "yellow"),
        (printable(location(hit)), Style(color="green", link=_link(hit))),
    )


def _link(hit: Hit) -> str:
    uri, (line, column) = Path(hit.file).as_uri(), position(hit)
    link = os.environ.get("FINDFN_LINK_FORMAT") or uri
    for name, value in {
        "path": uri.removeprefix("file://"),
        "line": line,
        "column": column,
    }.items():
        link = link.replace(f"{{{name}}}", str(value))
    return printable(link)


def _code(hit: Hit, excerpt: Excerpt) -> Iterator[Text]:
    texts = list(_highlighted(hit, excerpt))
    indent = min((len(text) - len(text.plain.lstrip(" ")) for text in texts), default=0)
    for line, text in zip(excerpt.lines, texts, strict=True):
        number = f"{line.number + 1:{_GUTTER - 2}}  ", "" if line.number == excerpt.best else "dim"
        yield Text.assemble(number, text[indent:])


def _highlighted(hit: Hit, excerpt: Excerpt) -> Iterator[Text]:
    shown = {line.number: line.text for line in excerpt.lines}
    before = {row for number in shown for row in range(number - _CONTEXT_LINES, number + 1)}
    rows = sorted(filter(excerpt.rows.__contains__, before))
    lines = (
        shown.get(row) or printable(excerpt.context[row - excerpt.rows.start][: BEST_LINES.width])
        for row in rows
    )
    # PHP's lexer takes all for HTML until it sees a tag.
    code = "\n".join(["<?php" * (hit.language == "php"), *lines])
    syntax = Syntax(code, hit.language, theme=_Theme(), tab_size=0)
    texts = dict(zip(rows, syntax.highlight(code).split(allow_blank=True)[1:], strict=False))
    for line in excerpt.lines:
        text = texts[line.number]
        for start, end in line.marks:
            text.stylize("bold red not dim", start, end)
        text.expand_tabs(4)
        yield text
