"""Searching through `workspace/symbol`, for editors that cannot show a custom request's answer."""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from findfn.base.logs import printable

if TYPE_CHECKING:
    from findfn.server.session import Session

Json = dict[str, Any]
Ask = Callable[[Callable[["Session"], list[Json]]], Awaitable[list[Json]]]

_SETTING = "workspaceSymbols"
_LIMIT = 30
_FIRST_INDEX_SECONDS = 3
_KINDS = {
    "method": types.SymbolKind.Function,
    "type": types.SymbolKind.Class,
    "value": types.SymbolKind.Constant,
    "block": types.SymbolKind.Module,
}


class Symbols:
    """Off by default, as some editors would let it hide the answers of a language's own server."""

    def __init__(self, server: LanguageServer, ask: Ask) -> None:
        self._server, self._ask = server, ask
        self._value: object = None
        self._is_zed = self._is_offered = False

    def start(self, params: types.InitializeParams) -> None:
        """A feature that is added during `initialize` is among the server's capabilities."""
        self._is_zed = bool(params.client_info and params.client_info.name.startswith("Zed"))
        self._follow(params.initialization_options)

    def configure(self, options: object) -> None:
        workspace = self._server.client_capabilities.workspace
        can_register = workspace and workspace.symbol and workspace.symbol.dynamic_registration
        if self._follow(options) and can_register:
            registration = types.Registration(_SETTING, types.WORKSPACE_SYMBOL, {})
            self._server.client_register_capability(types.RegistrationParams([registration]))

    def _follow(self, options: object) -> bool:
        """Whether this has added the feature. Switched off again, it finds nothing."""
        value = options.get(_SETTING) if isinstance(options, dict) else None
        if value != self._value and not isinstance(value, bool | None):
            text = f"findfn: the setting {_SETTING} must be true or false, not {value!r:.80}"
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Warning, text)
            )
        self._value = value
        if value is not True or self._is_offered:
            return False

        @self._server.feature(types.WORKSPACE_SYMBOL)
        async def symbols(params: types.WorkspaceSymbolParams) -> list[Json]:
            hits = await self._ask(partial(_search, params.query)) if self._value is True else []
            return [
                _symbol(hit, _name_for_zed(rank, hit, params.query) if self._is_zed else "")
                for rank, hit in enumerate(hits, 1)
            ]

        self._is_offered = True
        return True


def _search(query: str, session: "Session") -> list[Json]:
    search = partial(session.search, {"query": query, "limit": _LIMIT})
    if not (hits := search()) and query.strip():
        # The editor may have started the server for this very search, and will not ask again.
        session.workspace.wait_until_ready(_FIRST_INDEX_SECONDS)
        hits = search()
    return hits


def _symbol(hit: Json, name: str) -> Json:
    return {
        "name": name or printable(hit["name"]),
        "kind": _KINDS[hit["kind"]],
        "containerName": _doubted(hit, hit["container"]),
        "location": {"uri": hit["uri"], "range": hit["selectionRange"]},
        # Not in the specification. Eglot sorts its completions by it.
        "score": hit["score"],
    }


def _name_for_zed(rank: int, hit: Json, query: str) -> str:
    """Zed drops the names that lack the query, and sorts the rest by match and then by text.

    It scores a match from the last path separator on, so these all tie, and the rank decides.
    """
    return f"{rank:02} {_doubted(hit, hit['title'])}  {os.sep}{query}"


def _doubted(hit: Json, text: str) -> str:
    return printable("(No close match) " * hit.get("noCloseMatch", False) + text).strip()
