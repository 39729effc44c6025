"""What the tools do. They block, so they run in threads."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.base.paths import below_a_root
from findfn.index.hit import Hit
from findfn.index.query import Query
from findfn.index.workspace import Workspace
from findfn.mcp_server.answers import Answer

# Agents take a first answer for the truth, so a call waits for the first indexing, for this long
# after the start. Later on, it waits only a moment for files that have just changed.
_FIRST_WAIT_SECONDS, _WAIT_SECONDS = 15, 2
# An agent may search the instant after it writes, which is before the watcher reports. A project of
# up to this many files is quick to scan at each call.
_SMALL_PROJECT = 2000


class Tools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._patient_until = time.monotonic() + _FIRST_WAIT_SECONDS
        # Or one call would take another's scan for unfinished indexing.
        self._turn = threading.Lock()

    def search(self, params: Mapping[str, object], most_characters: int) -> str:
        query = Query.parse(params)
        if not query.text:
            raise FindfnError("query must say what the code does. Filters alone find nothing.")
        return self._answer(lambda: self._workspace.search(query), query, most_characters)

    def similar(
        self, name: str, line: int, params: Mapping[str, object], most_characters: int
    ) -> str:
        workspace, file = self._workspace, self._file(name)
        query = Query.parse({**params, "query": ""})

        def find() -> list[Hit]:
            if not workspace.view().file(file) and workspace.wait_until_ready(0):
                reason = workspace.status_of(file).reason or "a folder"
                raise FindfnError(f"{name} is not an indexed file: {reason}")
            return workspace.similar(file, line - 1, None, "utf32", query)

        return self._answer(find, query, most_characters, file)

    def _answer(
        self, find: Callable[[], list[Hit]], query: Query, most_characters: int, *files: str
    ) -> str:
        """The `files` are looked at afresh, in a project of any size."""
        workspace = self._workspace
        with self._turn:
            is_small = workspace.wait_until_ready(0) and workspace.status().files <= _SMALL_PROJECT
            workspace.inbox.changed(
                [*map(str, workspace.roots)] if is_small else files, urgent=False
            )
            workspace.wait_until_ready(max(_WAIT_SECONDS, self._patient_until - time.monotonic()))
            if query.wants_libraries:
                workspace.wait_for_libraries(_FIRST_WAIT_SECONDS)
            # Read first, so that "ended" is never said of hits from before the end.
            status, hits = workspace.status(), find()
            if not query.wants_libraries:
                status.libraries = None
        return Answer(workspace.roots, status, workspace.excerpts(query)).text(
            hits, most_characters
        )

    def _file(self, name: str) -> str:
        roots = self._workspace.roots
        if not name or "\0" in name or len(name) > 4096:
            raise FindfnError(f"file must be a path, not {name!r:.80}")
        paths = (below_a_root(Path(os.path.normpath(root / name)), roots) for root in roots)
        inside = [path for path in paths if any(map(Path(path).is_relative_to, roots))]
        if not inside:
            raise FindfnError(f"{name} is outside the project, {', '.join(map(str, roots))}")
        return next(filter(os.path.lexists, inside), inside[0])
