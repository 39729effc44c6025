"""The server as a process: its streams, and when it ends."""

import asyncio
import logging
import os
import sys
import traceback
from concurrent.futures import Future
from contextlib import suppress
from json import JSONDecodeError
from typing import Any, NoReturn

from pygls.exceptions import JsonRpcParseError
from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from findfn.base.system import is_running
from findfn.server.protocol import FindfnProtocol

_SHUTDOWN_SECONDS = 3


def serve_on_stdio(server: LanguageServer) -> None:
    # From here on, a stray print in any library goes to stderr and not into the protocol.
    server.protocol.set_writer(StdoutWriter(os.fdopen(os.dup(1), "wb")))
    os.dup2(2, 1)
    # pygls logs a traceback for each refused request, which the client is told of anyway.
    logging.getLogger("pygls.protocol.json_rpc").setLevel(logging.CRITICAL)
    asyncio.run(_serve(server))


async def _serve(server: LanguageServer) -> NoReturn:
    """In place of pygls's `start_io`, which loses the exit status."""
    protocol = server.protocol
    assert isinstance(protocol, FindfnProtocol)

    def report(error: Exception, source: Any) -> None:
        if isinstance(error, JSONDecodeError | UnicodeDecodeError):
            protocol.refuse(None, JsonRpcParseError(f"not JSON: {error}"))
        else:
            server.report_server_error(error, source)

    with suppress(BrokenPipeError, asyncio.CancelledError):
        reader = StdinAsyncReader(sys.stdin.buffer)
        await run_async(protocol.exited, reader, protocol, error_handler=report)
        if protocol.shutting_down:
            await asyncio.wait([protocol.shutting_down], timeout=_SHUTDOWN_SECONDS)
    # Threads are not waited for. The store is safe at any moment, and workers end with us.
    os._exit(1 if protocol.exited.is_set() and not protocol.shutting_down else 0)


def exit_if_failed(start: Future[Any]) -> None:
    """A server that cannot import its libraries has nothing to offer. Editors show why it ended."""
    if error := start.exception():
        traceback.print_exception(error)
        os._exit(1)


async def exit_with(editor_pid: int) -> None:
    """End when the editor does, even if a child of it still holds our stdin open."""
    # An editor that we cannot see is in another container.
    if not is_running(editor_pid):
        return
    while is_running(editor_pid):
        await asyncio.sleep(2)
    os._exit(1)
