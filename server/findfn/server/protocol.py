"""pygls's protocol, changed to keep the specification's life cycle and to answer every request."""

import asyncio
import threading
from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import (
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)

from findfn.index.query import SCOPES
from findfn.parsing.formats.file_types import type_names
from findfn.parsing.unit import KIND_NAMES


class FindfnProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.exited = threading.Event()
        # From the moment that `shutdown` arrives. Done once it is answered.
        self.shutting_down: asyncio.Future[None] | None = None

    def structure_message(self, data: dict[str, Any]) -> Any:
        method = data.get("method") if "jsonrpc" in data else None
        is_request = "id" in data and isinstance(method, str)
        if is_request and not self.get_message_type(data["method"]):
            # Plain JSON, where pygls would make named tuples and drop a request without params.
            return JsonRPCRequestMessage(data["id"], data["method"], "2.0", data.get("params"))
        if method in (types.SHUTDOWN, types.EXIT):
            # They have none, but some clients send an empty object.
            data.pop("params", None)
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if is_request:
                self.refuse(data["id"], JsonRpcInvalidParams(f"malformed params for {method}"))
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == types.EXIT:
            self.exited.set()
        elif method and (refusal := self._out_of_turn(method)):
            if hasattr(message, "id"):
                self.refuse(message.id, refusal)
        else:
            if method == types.SHUTDOWN:
                self.shutting_down = asyncio.Future()
            super().handle_message(message)

    def refuse(self, request_id: Any, error: JsonRpcException) -> None:
        # Not `_send_response`, which leaves out an id that is null.
        self._send_data({"jsonrpc": "2.0", "id": request_id, "error": error.to_response_error()})

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        # For clients that complete a query's filter words.
        filters = {"kind": list(KIND_NAMES), "lang": sorted(type_names()), "in": list(SCOPES)}
        result.capabilities.experimental = {"findfnFilters": filters}
        return result

    @lsp_method(types.SHUTDOWN)
    async def lsp_shutdown(self, *arguments: Any) -> None:  # type: ignore[override]
        answer, done = asyncio.current_task(), self.shutting_down
        assert answer and done
        answer.add_done_callback(lambda _: done.set_result(None))
        await self.fm.features[types.SHUTDOWN](*arguments)

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(  # type: ignore[override]
        self, params: types.ExecuteCommandParams
    ) -> Any:
        """pygls runs the command as a second task, which a cancellation does not reach."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"unknown command {params.command!r:.80}")
        return await self.fm.commands[params.command](*params.arguments or ())

    def _out_of_turn(self, method: str) -> JsonRpcException | None:
        if self._workspace is None and method != types.INITIALIZE:
            return JsonRpcException("send initialize first", types.ErrorCodes.ServerNotInitialized)
        if self._workspace is not None and method == types.INITIALIZE:
            return JsonRpcInvalidRequest("initialize may only be sent once")
        if self.shutting_down:
            return JsonRpcInvalidRequest("only exit may follow shutdown")
        return None

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        # Our results are plain JSON already, and converting them takes a tenth of a quick search.
        if isinstance(data, JsonRPCResponseMessage):
            return {"id": data.id, "jsonrpc": data.jsonrpc, "result": data.result}
        return super()._serialize_message(data)
