"""Between the client's URIs and the index's resolved paths."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from pygls.uris import from_fs_path, to_fs_path

from findfn.base.paths import real_path
from findfn.parsing.formats.file_types import file_name_for, reason_to_skip

_UNTITLED = "untitled:"
# pygls takes any host for a share's, as this one is on Windows unless a drive follows.
_THIS_HOST = re.compile(
    r"^file://localhost/" + r"(?=\w(?::|%3A))" * (os.name == "nt"), re.IGNORECASE
)


def path_of(uri: str) -> str | None:
    """None for a document that is not a file."""
    path = to_fs_path(_THIS_HOST.sub("file:///", uri))
    return real_path(path) if path and "\0" not in path else None


def untitled_name(uri: str, language_id: str) -> str | None:
    """The index's name for an untitled buffer. None for any other document."""
    if not uri.startswith(_UNTITLED):
        return None
    title = unquote(uri.removeprefix(_UNTITLED))
    # A buffer that is to be saved as `.env` is no more read than that file would be.
    if "/" in title and reason_to_skip("/".join(title.lstrip("/").split("/")[-2:])):
        return None
    return file_name_for(_UNTITLED + quote(title, safe=" ", errors="replace"), language_id)


class Folders:
    """The workspace folders. A hit's URI starts as the client spelt its folder's, links and all."""

    def __init__(self, uris: Iterable[str]) -> None:
        self._opened_as = {Path(path): uri for uri in uris if (path := path_of(uri))}
        # Each ends with a separator, and inner folders come first.
        self._prefixes = sorted(
            (
                (os.path.join(root, ""), uri.removesuffix("/") + "/")
                for root, uri in self._opened_as.items()
            ),
            reverse=True,
        )

    @property
    def roots(self) -> list[Path]:
        return list(self._opened_as)

    def uri_of(self, file: str) -> str:
        for root, uri in self._prefixes:
            if file.startswith(root):
                return uri + _quoted(file[len(root) :])
        return from_fs_path(file) or ""


@lru_cache(4096)
def _quoted(path: str) -> str:
    return quote(os.fsencode(path.replace(os.sep, "/")))
