"""A query from stdin, which is often a log or a traceback as some program printed it."""

import re
import sys

from findfn.base.errors import FindfnError
from findfn.index.query import MAX_QUERY_LENGTH

# Room for the widest encoding, with colours.
_MOST_BYTES = 32 * MAX_QUERY_LENGTH
# Colours and cursor moves; titles and links; other escapes.
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+\x07?|[ -/]*+[0-~])")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


def read_pasted() -> str:
    """In whatever encoding it comes. Reading stops as soon as it is sure to be too long."""
    # Imported here to keep the decoder out of start-up.
    from findfn.parsing.source import decode

    if sys.stdin and sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Paste the text, then press {keys} on a line of its own.", file=sys.stderr)
    data = b""
    while sys.stdin and (chunk := sys.stdin.buffer.read1(_MOST_BYTES)):  # type: ignore[union-attr]
        data += chunk
        # Only UTF-16 and UTF-32 have NULs. No other encoding has more characters as UTF-8.
        known = "" if b"\0" in data else data.decode("utf-8-sig", "ignore")
        if len(data) > _MOST_BYTES or len(_plain(known)) > MAX_QUERY_LENGTH:
            raise FindfnError(f"query is longer than {MAX_QUERY_LENGTH:,} characters")
    if text := _plain(decode(data)):
        return text
    raise FindfnError("there is no text on stdin. To pipe a program's errors, add 2>&1.")


def _plain(text: str) -> str:
    return _CONTROL.sub(" ", _ESCAPE.sub("", text.replace("\r\n", "\n"))).strip()
