"""One search result."""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from findfn.index.library import Library
from findfn.index.storage.contents import Details
from findfn.parsing.unit import Span

ColumnUnit = Literal["utf8", "utf16", "utf32"]

# Words with spaces between, other than `operator new` and `Map<K, V>`.
_PHRASE = re.compile(r"(?!(?:\w+ )?operator\b)[^\s<]*\s")


class Explanation(NamedTuple):
    # Why a hit has its place, stage by stage.
    reasons: list[str]
    # How long each stage of the whole search took.
    milliseconds: dict[str, float]


@dataclass(frozen=True)
class Hit:
    file: str
    language: str
    score: float
    unit: Details
    # In a long unit, the line that matches the query best.
    match_line: int | None
    # How likely it is that this hit is what was asked for.
    confidence: float = 0
    # Whether even the best hit of its answer is unlikely.
    no_close_match: bool = False
    explanation: Explanation | None = None
    library: Library | None = None
    # From the top of its repository or of its library.
    path: str = ""
    # Of the bytes that it was found in.
    digest: bytes = b""

    @property
    def title(self) -> str:
        """`Cart.total`, or `routes > POST /users` where a part is a title and not a name."""
        parts = list(filter(None, (self.unit.container, self.unit.name)))
        has_title = self.unit.kind == "block" or any(map(_PHRASE.match, parts))
        return (" > " if has_title else ".").join(parts)

    def to_json(self, uri: str, columns: ColumnUnit) -> dict[str, Any]:
        """The protocol's `Hit`, with columns counted in `columns`."""
        return {
            "uri": uri,
            "range": range_json(self.unit.range, columns),
            "selectionRange": range_json(self.unit.name_range, columns),
            "kind": self.unit.kind,
            "title": self.title,
            "name": self.unit.name,
            "container": self.unit.container,
            "language": self.language,
            "signature": self.unit.signature,
            "summary": self.unit.summary,
            "score": self.score,
            "confidence": self.confidence,
            **({"noCloseMatch": True} if self.no_close_match else {}),
            **({} if self.match_line is None else {"matchLine": self.match_line}),
            **cell_json(self.unit.cell),
            **({"explanation": self.explanation._asdict()} if self.explanation else {}),
            **self._library_json(),
        }

    def _library_json(self) -> dict[str, Any]:
        if not (library := self.library):
            return {}
        named = {"name": library.name, "version": library.version}
        return {"library": named, "libraryPath": self.path}


def cell_json(cell: tuple[int, int] | None) -> dict[str, int]:
    return {"cell": cell[0], "cellLine": cell[1]} if cell else {}


def range_json(span: Span, columns: ColumnUnit) -> dict[str, dict[str, int]]:
    start, end = span
    return {
        "start": {"line": start.line, "character": getattr(start, columns)},
        "end": {"line": end.line, "character": getattr(end, columns)},
    }
