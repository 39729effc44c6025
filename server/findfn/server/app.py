"""The LSP handlers. They only pass work to the session's thread, so the event loop stays free."""

import asyncio
import gc
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from findfn.base.errors import FindfnError
from findfn.index.files.ahead import walk_ahead
from findfn.index.hit import ColumnUnit
from findfn.index.settings import is_too_wide
from findfn.server.options import parse_options
from findfn.server.params import as_mapping
from findfn.server.process import exit_if_failed, exit_with
from findfn.server.progress import Reporter
from findfn.server.protocol import FindfnProtocol
from findfn.server.symbols import Symbols
from findfn.server.uris import Folders

if TYPE_CHECKING:
    from findfn.server.session import Session

Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_SETTINGS_SECONDS = 2
_UNITS: dict[str, ColumnUnit] = {"utf-8": "utf8", "utf-32": "utf32"}


class FindfnServer(LanguageServer):
    def __init__(self, version: str) -> None:
        # pygls's incremental sync misplaces edits in a file that holds a form feed.
        super().__init__("findfn", version, types.TextDocumentSyncKind.Full, None, FindfnProtocol)
        self._thread = ThreadPoolExecutor(1, "findfn-session")
        self._session: Future[Session] | None = None
        self._sent_options: object = None
        # Those, and what the client adds when it is asked.
        self._first_options: Future[object] = Future()
        self._was_configured = False
        self._symbols = Symbols(self, self.ask)
        self._tasks: set[asyncio.Task[None]] = set()
        # Set when the status may have left `ready`.
        self.stirred = asyncio.Event()

    def open_session(self, params: types.InitializeParams) -> None:
        uris = [folder.uri for folder in params.workspace_folders or ()]
        if not uris and self.workspace.root_uri:
            uris = [self.workspace.root_uri]
        unit = _UNITS.get(self.workspace.position_encoding or "", "utf16")
        loop = asyncio.get_running_loop()

        def show(text: str) -> None:
            message = types.ShowMessageParams(types.MessageType.Warning, f"findfn: {text}")
            self.window_show_message(message)

        def warn(text: str) -> None:
            loop.call_soon_threadsafe(show, text)

        def start() -> "Session":
            options = self._sent_options
            _walk_ahead(uris, options)
            from findfn.server.session import Session

            # What the imports made lasts for good, and need never be searched for garbage.
            gc.freeze()
            gc.set_threshold(100_000)
            # Waiting keeps excluded files out of the first answers. Later messages queue behind.
            with suppress(TimeoutError):
                options = self._first_options.result(_SETTINGS_SECONDS * self._can_ask)
            stir = partial(loop.call_soon_threadsafe, self.stirred.set)
            return Session(uris, options, unit, warn, stir)

        self._sent_options = params.initialization_options
        self._session = self._thread.submit(start)
        self._session.add_done_callback(exit_if_failed)
        self._symbols.start(params)

    async def ask_for_first_options(self) -> None:
        options, asked = self._sent_options, await self.ask_for_options()
        if isinstance(asked, dict):
            # A client that sends options may have left out a model that it does not trust.
            sent = {"model": None, **options} if options and isinstance(options, dict) else {}
            options = asked | sent
        self._first_options.set_result(options)
        # In case the session gave up waiting.
        if not self._was_configured:
            self.configure(options)

    def configure(self, options: object) -> None:
        self._was_configured = True
        self._symbols.configure(options)
        self.tell(lambda session: session.configure(options))

    async def ask_for_options(self) -> object:
        """The section `findfn` of the client's settings, if it has one and gives it."""
        if self._can_ask:
            request = types.ConfigurationParams([types.ConfigurationItem(section="findfn")])
            with suppress(JsonRpcException):
                return next(iter(await self.workspace_configuration_async(request) or ()), None)
        return None

    def tell(self, action: Callable[["Session"], object]) -> None:
        self._submit(action).add_done_callback(_log_failure)

    async def ask(self, question: Callable[["Session"], Result]) -> Result:
        """A request that is cancelled while it waits its turn is never run."""
        try:
            return await asyncio.wrap_future(self._submit(question))
        except FindfnError as error:
            is_broken = self._session and self._session.result().workspace.inbox.error
            code = types.LSPErrorCodes.RequestFailed if is_broken else JsonRpcInvalidParams.CODE
            raise JsonRpcException(str(error), int(code)) from None

    def supervise(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(_log_failure)

    def stop_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    @property
    def _can_ask(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.configuration)

    def _submit(self, action: Callable[["Session"], Result]) -> Future[Result]:
        session = self._session
        assert session
        return self._thread.submit(lambda: action(session.result()))


def create_server(version: str) -> FindfnServer:
    server = FindfnServer(version)
    _add_lifecycle(server)
    _add_changes(server)
    _add_operation(server, "search", lambda session, params: session.search(_search_params(params)))
    _add_operation(
        server, "similar", lambda session, params: session.similar(as_mapping(params, "params"))
    )
    _add_operation(
        server,
        "status",
        lambda session, params: session.report(params if isinstance(params, dict) else {}),
    )
    _add_operation(server, "reindex", lambda session, _: session.reindex())
    return server


def _walk_ahead(uris: list[str], options: object) -> None:
    """It is of no use if the client then gives other excludes, which few do."""
    roots = Folders(uris).roots
    settings = parse_options(options, roots, lambda _: None)
    if excludes := {root: settings.of(root).exclude for root in roots if not is_too_wide(root)}:
        walk_ahead(excludes)


def _search_params(params: object) -> Any:
    return {"query": params} if isinstance(params, str) else as_mapping(params, "params")


def _add_operation(
    server: FindfnServer, name: str, operation: Callable[["Session", Any], Any]
) -> None:
    """Offer it as the request `findfn/NAME` and as the command `findfn.NAME`."""

    @server.feature(f"findfn/{name}")
    async def request(params: Any) -> Any:
        return await server.ask(lambda session: operation(session, params))

    @server.command(f"findfn.{name}")
    async def command(*arguments: Any) -> Any:
        if len(arguments) > 1:
            raise JsonRpcInvalidParams(f"findfn.{name} takes one argument, not {len(arguments)}")
        return await server.ask(lambda session: operation(session, next(iter(arguments), None)))


def _add_lifecycle(server: FindfnServer) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.open_session(params)
        if params.process_id:
            server.supervise(exit_with(params.process_id))

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        server.supervise(server.ask_for_first_options())
        server.supervise(
            Reporter(server, lambda: server.ask(lambda session: session.status())).run(
                server.stirred
            )
        )

    @server.feature(types.SHUTDOWN)
    async def shutdown(_: None) -> None:
        server.stop_tasks()
        await server.ask(lambda session: session.workspace.close(seconds=1))


def _add_changes(server: FindfnServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        server.tell(lambda s: s.opened(document.uri, document.language_id, document.text))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidChangeTextDocumentParams) -> None:
        server.tell(lambda s: s.edited(params.text_document.uri, params.content_changes[-1].text))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.tell(lambda s: s.saved(params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.tell(lambda s: s.closed(params.text_document.uri))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        server.tell(lambda s: s.files_changed(change.uri for change in params.changes))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        added, removed = params.event.added, params.event.removed
        server.tell(lambda s: s.change_folders([f.uri for f in added], [f.uri for f in removed]))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def configured(params: types.DidChangeConfigurationParams) -> None:
        options = params.settings.get("findfn") if isinstance(params.settings, dict) else None
        if options is None:
            options = await server.ask_for_options()
        if options is not None:
            server.configure(options)


def _log_failure(work: Future[Any] | asyncio.Task[None]) -> None:
    if not work.cancelled() and (error := work.exception()):
        _log.error("background work failed", exc_info=error)
