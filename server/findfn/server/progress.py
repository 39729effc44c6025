"""Keep the client informed of indexing."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from findfn.index.status import Status

_BUSY_SECONDS = 0.1
# Indexing that ends sooner, such as a save's, is not worth a progress bar.
_POLLS_BEFORE_PROGRESS = 4


class Reporter:
    def __init__(self, server: LanguageServer, status: Callable[[], Awaitable[Status]]) -> None:
        self._server, self._status = server, status
        window, extras = server.client_capabilities.window, server.client_capabilities.experimental
        self._shows_progress = bool(window and window.work_done_progress)
        self._wants_status = isinstance(extras, dict) and bool(extras.get("findfnStatusChanged"))
        self._token: str | None = None

    async def run(self, stirred: asyncio.Event) -> None:
        await self._begin()
        last, busy_polls = Status(""), 0
        while True:
            stirred.clear()
            status = await self._status()
            busy_polls = busy_polls + 1 if status.overall_state == "indexing" else 0
            if busy_polls == _POLLS_BEFORE_PROGRESS and not self._token:
                await self._begin()
            if _gist(status) != _gist(last):
                self._report(status, is_new_message=status.message != last.message)
            last = status
            if not busy_polls:
                await stirred.wait()
            await asyncio.sleep(_BUSY_SECONDS)

    async def _begin(self) -> None:
        if not self._shows_progress:
            return
        token = uuid.uuid4().hex
        with suppress(JsonRpcException, TimeoutError):
            params = types.WorkDoneProgressCreateParams(token)
            await asyncio.wait_for(self._server.window_work_done_progress_create_async(params), 5)
            self._token = token
            self._send(types.WorkDoneProgressBegin(title="findfn: indexing", percentage=0))

    def _report(self, status: Status, is_new_message: bool) -> None:
        if self._wants_status:
            self._server.protocol.notify("findfn/statusChanged", status.to_json())
        if status.state == "error" and is_new_message:
            message = types.ShowMessageParams(types.MessageType.Error, f"findfn: {status.message}")
            self._server.window_show_message(message)
        if status.state == "indexing":
            total = status.files + status.files_pending
            self._send_share(f"{status.files:,} of {total:,} files", status.files, total)
        elif (libraries := status.libraries) and libraries.is_busy:
            total = libraries.files + libraries.files_pending
            self._send_share(libraries.progress, libraries.files, total)
        else:
            self._send(types.WorkDoneProgressEnd(message=status.message or status.contents))
            self._token = None

    def _send_share(self, text: str, done: int, total: int) -> None:
        percentage = 100 * done // max(1, total)
        self._send(types.WorkDoneProgressReport(message=text, percentage=percentage))

    def _send(self, value: object) -> None:
        if self._token:
            self._server.progress(types.ProgressParams(self._token, value))


def _gist(status: Status) -> tuple[object, ...]:
    counts = status.files, status.methods, status.units
    return status.state, status.message, counts, status.skipped, status.libraries
