"""Blocks: units that are a run of whole lines, with a title taken from one of them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate

from findfn.parsing import docs
from findfn.parsing.source import position_in
from findfn.parsing.unit import Kind, Span, Unit

MAX_BLOCK_LINES = 80
MAX_TITLE_LENGTH = 80
_RUN_TITLE = 50


def title_of_run(names: Sequence[str]) -> str:
    """`RED, GREEN, …`: as many of the names as fit."""
    count = max(1, bisect(list(accumulate(len(name) + 2 for name in names[:20])), _RUN_TITLE))
    return ", ".join([*names[:count], *"…" * (count < len(names))])


class Lines:
    """A file's lines. Rows count from 0, and `source` is as `normalise` gives it."""

    def __init__(self, source: bytes, language: str) -> None:
        self.lines = source.split(b"\n")
        self._language = language

    def blocks(
        self, rows: range, title: str, title_row: int, container: str = "", doc: str = ""
    ) -> Iterator[Unit]:
        """One block, or one for each part if `rows` are many. None if they are all blank."""
        for part in self.parts(rows):
            if title_row in part:
                yield self.block(part, title, title_row, container, doc)
            else:
                yield self.block(part, title, part.start, container)

    def block(
        self, rows: range, title: str, title_row: int, container: str = "", doc: str = ""
    ) -> Unit:
        """Its first and last rows are not blank. The first sentence of `doc` is its summary."""
        start, end = self._span(rows.start).start, self._span(rows[-1]).end
        return Unit(
            kind=Kind.BLOCK,
            name=" ".join(title[: 4 * MAX_TITLE_LENGTH].split())[:MAX_TITLE_LENGTH],
            container=container,
            language=self._language,
            range=Span(start, end),
            name_range=self._span(title_row, title),
            signature=self.lines[title_row].strip()[:200].decode(errors="ignore"),
            doc="",
            summary=doc and docs.first_sentence(doc),
            api=[],
            code=b"\n".join(self.lines[rows.start : rows.stop]),
        )

    def parts(self, rows: range, most: int = MAX_BLOCK_LINES) -> Iterator[range]:
        """`rows` in runs of at most `most`, without blank ends, cut where the text allows."""
        while rows := self.trimmed(rows):
            cut = rows.stop
            if len(rows) > most:
                last = min(most, len(rows) - most // 4)
                cut = min(rows[last : most // 3 : -1], key=self._cost_of_cut)
            yield self.trimmed(range(rows.start, cut))
            rows = range(cut, rows.stop)

    def trimmed(self, rows: range) -> range:
        start, stop, lines = rows.start, rows.stop, self.lines
        while start < stop and not lines[start].strip():
            start += 1
        while start < stop and not lines[stop - 1].strip():
            stop -= 1
        return range(start, stop)

    def _cost_of_cut(self, row: int) -> tuple[bool, int, bool]:
        """A part should start at the margin, after a blank line, and not with a closing bracket."""
        line = self.lines[row]
        text = line.lstrip()
        return text[:1] in b"})]", len(line) - len(text), bool(self.lines[row - 1].strip())

    def _span(self, row: int, text: str = "") -> Span:
        """Where `text` stands in a line, or else all of the line but its margins."""
        line, wanted = self.lines[row], text.encode(errors="replace")
        start = line.find(wanted) if wanted else -1
        end = start + len(wanted)
        if start < 0:
            start, end = len(line) - len(line.lstrip()), len(line.rstrip())
        return Span(position_in(row, line[:start]), position_in(row, line[: max(start, end)]))
