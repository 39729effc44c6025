"""What one editor has told us, and the workspace that follows from it."""

import gc
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from findfn.base.errors import FindfnError
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.query import Query
from findfn.index.settings import is_too_wide
from findfn.index.status import Status
from findfn.index.workspace import Workspace
from findfn.server.excerpts import excerpt_json, parse_budget
from findfn.server.options import parse_options
from findfn.server.params import parse_position
from findfn.server.uris import Folders, path_of, untitled_name


class Session:
    """Used from one thread, in the order of the client's messages."""

    def __init__(
        self,
        folder_uris: Iterable[str],
        options: object,
        unit: ColumnUnit,
        warn: Callable[[str], None],
        on_stir: Callable[[], object],
    ) -> None:
        self._unit, self._warn, self._on_stir = unit, warn, on_stir
        self._folder_uris = list(folder_uris)
        self._folders = Folders(self._folder_uris)
        # The index's name for each open untitled buffer, by its URI.
        self._untitled: dict[str, str] = {}
        # Why some of the folders are not indexed.
        self._refusals: list[str] = []
        self._embedded_before = 0
        self._options = options
        self._settings = parse_options(options, self._folders.roots, warn)
        self.workspace = self._open_workspace()

    def search(self, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        query = Query.parse(params)
        return self._to_json(self.workspace.search(query), query, params)

    def similar(self, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        uri, line, column = parse_position(params)
        if not (file := self._file_of(uri)):
            raise FindfnError(
                f"textDocument.uri must be a file URI or an open untitled buffer's, not {uri!r:.80}"
            )
        query = Query.parse({**params, "query": ""})
        return self._to_json(
            self.workspace.similar(file, line, column, self._unit, query), query, params
        )

    def status(self) -> Status:
        status = self.workspace.status()
        status.embedded += self._embedded_before
        if status.state == "ready" and status.message and self._refusals:
            status.message = " ".join(
                self._refusals + [status.message] * bool(self.workspace.roots)
            )
        return status

    def report(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """The answer to `findfn/status`."""
        status = self.status()
        if params.get("skipped") is not True:
            return status.to_json()
        skipped = sorted(status.skipped.items())
        # A URI cannot name a file whose name is not UTF-8.
        files = {self._uri_of(os.fsencode(f).decode(errors="replace")): why for f, why in skipped}
        return status.to_json() | {"skippedFiles": files}

    def reindex(self) -> None:
        if self.workspace.inbox.error:
            self._reopen()
        else:
            self.workspace.reread()

    def opened(self, uri: str, language_id: str, text: str) -> None:
        if name := untitled_name(uri, language_id):
            self.closed(uri)
            self._untitled[uri] = name
        self.edited(uri, text)

    def edited(self, uri: str, text: str) -> None:
        if file := self._file_of(uri):
            self.workspace.inbox.set_buffer(file, text)

    def saved(self, uri: str) -> None:
        # With no folder, the open files are the whole workspace, and stay in it.
        if self.workspace.roots and uri not in self._untitled:
            self.closed(uri)

    def closed(self, uri: str) -> None:
        if file := self._untitled.pop(uri, None) or path_of(uri):
            self.workspace.inbox.drop_buffer(file)

    def files_changed(self, uris: Iterable[str]) -> None:
        self.workspace.inbox.changed([file for uri in uris if (file := path_of(uri))], urgent=False)

    def change_folders(self, added: Iterable[str], removed: Iterable[str]) -> None:
        gone = {path_of(uri) or uri for uri in removed}
        self._folder_uris = [
            *(uri for uri in self._folder_uris if (path_of(uri) or uri) not in gone),
            *added,
        ]
        self._folders = Folders(self._folder_uris)
        # Wrong values were reported when they came.
        self._settings = parse_options(self._options, self._folders.roots, lambda _: None)
        self._reopen()

    def configure(self, options: object) -> None:
        if options == self._options:
            return
        self._options, settings = options, parse_options(options, self._folders.roots, self._warn)
        if settings != self._settings:
            self._settings = settings
            self._reopen()

    def _file_of(self, uri: str) -> str | None:
        return self._untitled.get(uri) or path_of(uri)

    def _uri_of(self, file: str) -> str:
        untitled = (uri for uri, name in self._untitled.items() if name == file)
        return next(untitled, None) or self._folders.uri_of(file)

    def _reopen(self) -> None:
        self.workspace.close(seconds=1)
        self._embedded_before += self.workspace.embedded
        unsaved = self.workspace.inbox.buffers
        self.workspace = self._open_workspace()
        for file, text in unsaved.items():
            self.workspace.inbox.set_buffer(file, text)
        # The old one's caches refer to themselves, and an idle server never collects by itself.
        gc.collect()

    def _open_workspace(self) -> Workspace:
        wide = list(filter(is_too_wide, self._folders.roots))
        refusals = [
            *(
                f"{root} is too wide to index. Open a project's folder to search it."
                for root in wide
            ),
            *(
                f"{uri} is not indexed, as it is not a folder on the server's disk."
                for uri in self._folder_uris
                if not path_of(uri)
            ),
        ]
        for refusal in refusals:
            if refusal not in self._refusals:
                self._warn(refusal)
        self._refusals = refusals
        self._on_stir()
        roots = [root for root in self._folders.roots if root not in wide]
        return Workspace(roots, self._settings, watch=True, fill_graph=True, on_stir=self._on_stir)

    def _to_json(
        self, hits: list[Hit], query: Query, params: Mapping[str, Any]
    ) -> list[dict[str, Any]]:
        rows = [hit.to_json(self._uri_of(hit.file), self._unit) for hit in hits]
        if budget := parse_budget(params):
            excerpts = self.workspace.excerpts(query)
            for hit, row in zip(hits, rows, strict=True):
                row["excerpt"] = excerpt_json(excerpts.of(hit, budget), self._unit)
        return rows
