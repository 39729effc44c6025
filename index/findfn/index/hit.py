"""One search result."""

from dataclasses import dataclass
from typing import Any, Literal

from findfn.index.record import Details
from findfn.parsing.method import Span

Unit = Literal["utf8", "utf16", "utf32"]


@dataclass(frozen=True)
class Hit:
    file: str
    language: str
    score: float
    method: Details
    # In a long method, the line that matches the query best.
    match_line: int | None

    @property
    def title(self) -> str:
        return ".".join(filter(None, (self.method.container, self.method.name)))

    def to_json(self, uri: str, unit: Unit) -> dict[str, Any]:
        """The protocol's `Hit`, with columns counted in `unit`."""
        return {
            "uri": uri,
            "range": range_json(self.method.range, unit),
            "selectionRange": range_json(self.method.name_range, unit),
            "name": self.method.name,
            "container": self.method.container,
            "language": self.language,
            "signature": self.method.signature,
            "summary": self.method.summary,
            "score": self.score,
            **({} if self.match_line is None else {"matchLine": self.match_line}),
        }


def range_json(span: Span, unit: Unit) -> dict[str, dict[str, int]]:
    start, end = span
    return {
        "start": {"line": start.line, "character": getattr(start, unit)},
        "end": {"line": end.line, "character": getattr(end, unit)},
    }
