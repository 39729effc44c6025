"""The parameter `excerptLines`, and the field `excerpt` that it adds to each hit."""

from collections.abc import Mapping
from typing import Any

from findfn.index.excerpts import Budget, Excerpt
from findfn.index.hit import ColumnUnit
from findfn.index.settings import whole_number

_MOST_LINES = 10
_CODECS = {"utf8": ("utf-8", 1), "utf16": ("utf-16-le", 2), "utf32": ("utf-32-le", 4)}


def parse_budget(params: Mapping[str, Any]) -> Budget | None:
    lines = whole_number(params.get("excerptLines"), "excerptLines", 0, _MOST_LINES)
    return Budget(lines) if lines else None


def excerpt_json(excerpt: Excerpt | None, unit: ColumnUnit) -> list[dict[str, Any]]:
    codec, size = _CODECS[unit]
    return [
        {
            "line": number,
            "text": text,
            "marks": [[len(text[:at].encode(codec)) // size for at in mark] for mark in marks],
        }
        for number, text, marks in (excerpt.lines if excerpt else ())
    ]
