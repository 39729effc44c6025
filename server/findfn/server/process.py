"""The server as a process: its streams, and when it ends."""

import asyncio
import logging
import os
import sys
from typing import NoReturn

from pygls.lsp.server import LanguageServer


def serve_on_stdio(server: LanguageServer) -> NoReturn:
    # From here on, a stray print in any library goes to stderr and not into the protocol.
    protocol_stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    # pygls logs a traceback for each refused request, which the client is told of anyway.
    logging.getLogger("pygls.protocol.json_rpc").setLevel(logging.CRITICAL)
    server.start_io(stdout=protocol_stream)
    # Threads are not waited for. The store is safe at any moment, and workers end with us.
    os._exit(0)


async def exit_with(editor_pid: int) -> None:
    """End when the editor does, even if a child of it still holds our stdin open."""
    # An editor that we cannot see is in another container. On Windows, `kill` would end it.
    if sys.platform == "win32" or not _is_running(editor_pid):
        return
    while _is_running(editor_pid):
        await asyncio.sleep(2)
    os._exit(1)


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True
