"""Parameters of our own requests, which pygls neither types nor checks."""

from collections.abc import Mapping
from typing import Any

from findfn.base.errors import FindfnError
from findfn.index.settings import whole_number

_MAX_POSITION = 2**31 - 1


def as_mapping(value: Any, name: str) -> Mapping[str, Any]:
    # Lua has one literal for an empty list and an empty object.
    if value is None or value == []:
        return {}
    if not isinstance(value, dict):
        raise FindfnError(f"{name} must be an object, not {value!r:.80}")
    return value


def parse_position(params: Mapping[str, Any]) -> tuple[str, int, int]:
    """The URI, line and column of `TextDocumentPositionParams`."""
    uri = as_mapping(params.get("textDocument"), "textDocument").get("uri")
    if not isinstance(uri, str):
        raise FindfnError(f"textDocument.uri must be a string, not {uri!r:.80}")
    position = as_mapping(params.get("position"), "position")
    line, column = (
        whole_number(position.get(name), f"position.{name}", 0, _MAX_POSITION)
        for name in ("line", "character")
    )
    if line is None or column is None:
        raise FindfnError("position needs a line and a character")
    return uri, line, column
