"""pygls's protocol, changed so that every request gets an answer."""

from typing import Any

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCRequestMessage, JsonRPCResponseMessage, LanguageServerProtocol


class FindfnProtocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        is_request = "jsonrpc" in data and "id" in data and isinstance(data.get("method"), str)
        if is_request and data["method"].startswith("findfn/"):
            # Plain JSON, where pygls would make named tuples and drop a request without params.
            return JsonRPCRequestMessage(data["id"], data["method"], "2.0", data.get("params"))
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if is_request:
                error = JsonRpcInvalidParams(f"malformed params for {data['method']}")
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        # Our results are plain JSON already, and converting them takes a tenth of a quick search.
        if isinstance(data, JsonRPCResponseMessage):
            return {"id": data.id, "jsonrpc": data.jsonrpc, "result": data.result}
        return super()._serialize_message(data)
