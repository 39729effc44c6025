"""The MCP server: its tools as an agent sees them, and its process."""

import asyncio
import os
import signal
from collections.abc import Callable
from typing import Annotated, Literal, NoReturn

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from findfn.base.errors import FindfnError
from findfn.index.query import MAX_LIMIT
from findfn.index.workspace import Workspace
from findfn.mcp_server.answers import as_text
from findfn.mcp_server.tools import Tools

_LIMIT, _CHARACTERS = 5, 10_000

_INSTRUCTIONS = """\
findfn searches this project's code by meaning. When you need to find where something is done and \
do not know its exact name, call `search` before you grep or read files: one call returns the code \
itself. Call `similar` to find code like some that you have. Use grep for every occurrence of an \
exact string."""

_SEARCH = """\
Find code in this project from a description of what it does. Returns the best functions, types, \
constants and sections of config or docs, each with its path, lines, source and a confidence from \
0 to 1, so you seldom need to open the file.

Use it when you do not know a name or a place, and before writing a helper that may exist. Ask for \
one thing a call, in plain English: "retry a failed request with backoff". It also takes a name \
(Cart.total), or a whole error message, traceback or bug report.

"No close match" means that the project may have no such code: try other words once before you \
conclude so. Tests rank below product code unless you ask for them: "tests for session expiry". \
It gives the best few, never every use of a name."""

_SIMILAR = """\
Find code in this project that resembles the function, type or block at a given line. Use it to \
find duplicates, other places that need the same fix, or a pattern to follow. Returns what `search` \
does, without the code that you start from."""

Names = str | list[str] | None
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT, description="The most results to return.")]
Paths = Annotated[
    Names,
    Field(description="Only these folders, files or globs: src/db, *.{ts,tsx}. !legacy excludes."),
]
Languages = Annotated[Names, Field(description="Only these languages: python, ts, yaml.")]
Kinds = Annotated[
    Names,
    Field(description="Only: method (any function), type, value (constant) or block (the rest)."),
]
Scope = Annotated[
    Literal["workspace", "libraries", "all"],
    Field(description="libraries: the installed dependencies, to find something to call."),
]
Characters = Annotated[
    int,
    Field(
        ge=500,
        le=100_000,
        description="The most text to return. Code that does not fit is cut to its best lines.",
    ),
]


def create_server(workspace: Workspace, version: str) -> MCPServer:
    server = MCPServer("findfn", instructions=_INSTRUCTIONS, version=version, log_level=None)
    tools = Tools(workspace)
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    @server.tool(description=_SEARCH, annotations=hints, structured_output=False)
    async def search(
        query: Annotated[str, Field(description="What the code does, a name, or pasted text.")],
        limit: Limit = _LIMIT,
        path: Paths = None,
        language: Languages = None,
        kind: Kinds = None,
        scope: Scope = "workspace",
        verbatim: Annotated[
            bool, Field(description="For a pasted line: take no word, such as path:x, as a filter.")
        ] = False,
        max_characters: Characters = _CHARACTERS,
    ) -> str:
        params = {"limit": limit, "path": path, "language": language, "kind": kind, "scope": scope}
        return await _call(
            tools.search, params | {"query": query, "verbatim": verbatim}, max_characters
        )

    @server.tool(description=_SIMILAR, annotations=hints, structured_output=False)
    async def similar(
        file: Annotated[str, Field(description="Its path, from the project's root or absolute.")],
        line: Annotated[int, Field(ge=1, description="Any line of the code, counted from 1.")],
        limit: Limit = _LIMIT,
        path: Paths = None,
        language: Languages = None,
        kind: Kinds = None,
        scope: Scope = "workspace",
        max_characters: Characters = _CHARACTERS,
    ) -> str:
        params = {"limit": limit, "path": path, "language": language, "kind": kind, "scope": scope}
        return await _call(tools.similar, file, line, params, max_characters)

    return server


def serve_on_stdio(workspace: Workspace, version: str) -> NoReturn:
    """Until the client closes stdin."""

    async def serve() -> NoReturn:
        try:
            await create_server(workspace, version).run_stdio_async()
        except* BrokenPipeError:
            pass
        # Threads are not waited for. The store is safe at any moment, and workers end with us.
        os._exit(0)

    # Python's own handler would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(serve())


async def _call(tool: Callable[..., str], *arguments: object) -> str:
    """In a thread that a cancelled call leaves behind, so that nothing waits for it."""
    try:
        return await asyncio.to_thread(tool, *arguments)
    except FindfnError as error:
        raise ToolError(as_text(str(error))) from None
