"""A minimal LSP client that drives `findfn serve` from outside, as an editor does."""

import json
import os
import queue
import subprocess
import threading
import time
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlparse
from urllib.request import url2pathname


class ServerError(Exception):
    """The server answered with an error, or did not answer."""


def path_of(location: dict[str, Any]) -> Path:
    return Path(url2pathname(urlparse(location["uri"]).path))


class Client:
    def __init__(self, root: Path, cache: Path) -> None:
        self.root = root.resolve()
        self.notifications: list[dict[str, Any]] = []
        self._replies: queue.Queue[dict[str, Any] | None] = queue.Queue()
        self._writing = threading.Lock()
        self._last_id = 0
        self.process = subprocess.Popen(
            ["findfn", "serve"],
            cwd=self.root,
            env={**os.environ, "FINDFN_CACHE_DIR": str(cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=self._read, daemon=True).start()
        uri = self.root.as_uri()
        self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": uri,
                "workspaceFolders": [{"uri": uri, "name": self.root.name}],
                "capabilities": {"window": {"workDoneProgress": True}},
            },
        )
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.request("shutdown", None, timeout=10)
            self.notify("exit", None)
            self.process.wait(10)
        except (ServerError, OSError, subprocess.TimeoutExpired):
            self.process.kill()
            self.process.wait()

    def search(self, query: str, **options: Any) -> list[dict[str, Any]]:
        return self.request("findfn/search", {"query": query, "limit": 10, **options})

    def status(self) -> dict[str, Any]:
        return self.request("findfn/status", {})

    def wait_until_ready(self, timeout: float = 900) -> dict[str, Any]:
        deadline = time.monotonic() + timeout
        while (status := self.status())["state"] != "ready":
            if status["state"] == "error" or time.monotonic() > deadline:
                raise ServerError(f"not ready: {status}")
            time.sleep(0.05)
        return status

    def notify(self, method: str, params: Any) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Any, timeout: float = 60) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        try:
            while (reply := self._replies.get(timeout=timeout)) and reply["id"] != self._last_id:
                pass
        except queue.Empty:
            raise ServerError(f"no answer to {method} in {timeout} s") from None
        if reply is None:
            raise ServerError(f"the server exited during {method}")
        if "error" in reply:
            raise ServerError(reply["error"]["message"])
        return reply.get("result")

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self) -> None:
        stream = self.process.stdout
        assert stream
        length = 0
        while line := stream.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif line == b"\r\n":
                message = json.loads(stream.read(length))
                if "method" not in message:
                    self._replies.put(message)
                elif "id" not in message:
                    self.notifications.append(message)
                elif message["method"] == "workspace/configuration":
                    self._send(
                        {"id": message["id"], "result": [None] * len(message["params"]["items"])}
                    )
                else:
                    self._send({"id": message["id"], "result": None})
        self._replies.put(None)
