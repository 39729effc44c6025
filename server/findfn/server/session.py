"""What one editor has told us, and the workspace that follows from it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from findfn.index.hit import ColumnUnit, Hit
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Status, Workspace, is_too_wide
from findfn.parsing.errors import FindfnError
from findfn.server.params import parse_position
from findfn.server.uris import Folders, path_of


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
        self._embedded_before = 0
        self._settings = self._parse_settings(options)
        self.workspace = self._open_workspace()

    def search(self, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        return self._to_json(self.workspace.search(Query.parse(params)))

    def similar(self, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        file, line, column = parse_position(params)
        query = Query.parse({**params, "query": ""})
        return self._to_json(self.workspace.similar(file, line, column, self._unit, query))

    def status(self) -> Status:
        status = self.workspace.status()
        status.embedded += self._embedded_before
        return status

    def reindex(self) -> None:
        if self.workspace.inbox.error:
            self._reopen()
        else:
            self.workspace.reread()

    def edited(self, uri: str, text: str) -> None:
        if file := path_of(uri):
            self.workspace.inbox.set_buffer(file, text)

    def saved(self, uri: str) -> None:
        # With no folder, the open files are the whole workspace, and stay in it.
        if self.workspace.roots:
            self.closed(uri)

    def closed(self, uri: str) -> None:
        if file := path_of(uri):
            self.workspace.inbox.drop_buffer(file)

    def files_changed(self, uris: Iterable[str]) -> None:
        self.workspace.inbox.changed([file for uri in uris if (file := path_of(uri))], urgent=False)

    def change_folders(self, added: Iterable[str], removed: Iterable[str]) -> None:
        gone = {path_of(uri) for uri in removed}
        self._folder_uris = [
            *(uri for uri in self._folder_uris if path_of(uri) not in gone),
            *added,
        ]
        self._folders = Folders(self._folder_uris)
        self._reopen()

    def configure(self, options: object) -> None:
        settings = self._parse_settings(options)
        if settings != self._settings:
            self._settings = settings
            self._reopen()

    def _parse_settings(self, options: object) -> Settings:
        """A wrong value is reported and takes its default. The others still apply."""
        base = next(iter(self._folders.roots), Path.home())
        valid = {}
        for name, value in options.items() if isinstance(options, dict) else ():
            try:
                Settings.parse({name: value}, base)
                valid[name] = value
            except FindfnError as error:
                self._warn(str(error))
        return Settings.parse(valid, base)

    def _reopen(self) -> None:
        self.workspace.close(seconds=1)
        self._embedded_before = self.status().embedded
        unsaved = self.workspace.inbox.buffers
        self.workspace = self._open_workspace()
        for file, text in unsaved.items():
            self.workspace.inbox.set_buffer(file, text)

    def _open_workspace(self) -> Workspace:
        roots = []
        for root in self._folders.roots:
            if is_too_wide(root):
                self._warn(f"{root} is too wide to index. Open a project's folder to search it.")
            else:
                roots.append(root)
        self._on_stir()
        return Workspace(roots, self._settings, watch=True, fill_graph=True, on_stir=self._on_stir)

    def _to_json(self, hits: list[Hit]) -> list[dict[str, Any]]:
        return [hit.to_json(self._folders.uri_of(hit.file), self._unit) for hit in hits]
