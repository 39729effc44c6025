"""The order of messages that the LSP specification lays down, over real stdio."""

import json
import os
import shutil
import subprocess

import pytest

from findfn.encoder.folder import BUNDLED
from support.files import FINDFN, SHOP, eventually, function, write
from support.systems import posix_only
from support.wire import wired

CAN_BE_ASKED = {"workspace": {"configuration": True}}
INVALID_REQUEST, NOT_INITIALIZED, CANCELLED = -32600, -32002, -32800


def code(answer):
    return answer["error"]["code"]


def opened(path, text):
    document = {"uri": path.as_uri(), "languageId": "python", "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


@pytest.mark.parametrize("is_started", [False, True])
def test_exit_without_shutdown_ends_with_status_1(root, is_started):
    with wired() as wire:
        if is_started:
            wire.start(root)
        wire.send({"method": "exit"})
        assert wire.process.wait() == 1


def test_the_capabilities_list_values_that_the_filter_words_take(root):
    with wired() as wire:
        answer = wire.ask("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
        filters = answer["result"]["capabilities"]["experimental"]["findfnFilters"]
        assert filters["kind"] == ["method", "type", "value", "block"]
        assert {"python", "rust", "yaml"} < set(filters["lang"])
        wire.send({"method": "initialized", "params": {}})
        words = " ".join(f"{key}:{value}" for key in filters for value in filters[key])
        assert wire.ask("findfn/search", {"query": f"anything {words}"})["result"] == []


def test_messages_out_of_turn_are_refused(root):
    write(root, SHOP)
    with wired() as wire:
        wire.send(opened(root / "early.py", function("early")))
        for method in ("findfn/status", "shutdown", "unknown"):
            assert code(wire.ask(method)) == NOT_INITIALIZED
        assert code(wire.ask("initialize", {})) == -32602
        wire.start(root)
        again = {"rootUri": (root / "web").as_uri(), "capabilities": {}}
        assert code(wire.ask("initialize", again)) == INVALID_REQUEST
        assert wire.ready()["methods"] == 4

        wire.send({"id": 1, "method": "$/unknown"}, b"{not json")
        assert (code(wire.expect(id=1)), code(wire.expect(id=None))) == (-32601, -32700)

        # A first search loads a model, and on a busy machine `exit` would not wait for that.
        assert wire.ask("findfn/search", {"query": "send an email"})["result"]
        # None of these waits for the answer to the one before.
        wire.send(
            {"id": 2, "method": "findfn/search", "params": {"query": "hash a password"}},
            {"id": 3, "method": "shutdown", "params": {}},
            {"id": 4, "method": "findfn/status"},
            {"id": 5, "method": "workspace/executeCommand", "params": {"command": "findfn.status"}},
            {"id": 6, "method": "shutdown"},
            {"method": "exit", "params": {}},
        )
        assert wire.expect(id=2)["result"][0]["name"] == "hash_password"
        assert wire.expect(id=3)["result"] is None
        assert [code(wire.expect(id=n)) for n in (4, 5, 6)] == [INVALID_REQUEST] * 3
        assert wire.process.wait() == 0


@posix_only
def test_a_cancelled_command_does_not_run(root, tmp_path):
    # The search waits for this pipe, and then fails. A `reindex` would load the model again.
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    config = model / "config.json"
    config.unlink()
    os.mkfifo(config)
    with wired() as wire:
        wire.start(root, initializationOptions={"model": str(model)})
        wire.send(
            {"id": 1, "method": "findfn/search", "params": {"query": "a"}},
            {
                "id": 2,
                "method": "workspace/executeCommand",
                "params": {"command": "findfn.reindex"},
            },
            {"method": "$/cancelRequest", "params": {"id": 2}},
        )
        assert code(wire.expect(id=2)) == CANCELLED
        with config.open("w"):
            config.unlink()
            shutil.copy(BUNDLED / "config.json", config)
        assert "damaged" in wire.expect(id=1)["error"]["message"]
        assert wire.ready()["state"] == "error"
        wire.ask("workspace/executeCommand", {"command": "findfn.reindex"})
        assert wire.ready()["state"] == "ready"


@pytest.mark.parametrize(
    ("sent", "answer", "methods"),
    [
        (None, {"result": [{"exclude": ["web/"]}]}, 3),
        ({"workers": 1}, {"result": [{"exclude": ["web/"], "model": "untrusted"}]}, 3),
        ({"exclude": ["mail.py"]}, {"result": [{"exclude": ["web/"]}]}, 2),
        ({"exclude": ["mail.py"]}, {"error": {"code": -32601, "message": "no"}}, 2),
    ],
)
def test_settings_are_asked_for_before_anything_is_indexed(root, sent, answer, methods):
    write(root, SHOP)
    with wired() as wire:
        wire.start(root, CAN_BE_ASKED, initializationOptions=sent)
        request = wire.expect(method="workspace/configuration")
        assert request["params"] == {"items": [{"section": "findfn"}]}
        wire.send({"id": request["id"], **answer})
        status = wire.ready()
        assert (status["methods"], status["embedded"]) == (methods, status["units"])


def test_settings_that_come_late_still_apply(root):
    write(root, SHOP)
    with wired() as wire:
        wire.start(root, CAN_BE_ASKED)
        request = wire.expect(method="workspace/configuration")
        assert wire.ready()["methods"] == 4
        wire.send({"id": request["id"], "result": [{"exclude": ["web/"]}]})
        eventually(lambda: wire.ready()["methods"], 3)


def test_a_server_that_cannot_import_a_library_ends_and_says_why(root, tmp_path):
    write(tmp_path / "broken", {"onnxruntime.py": "raise ImportError('DLL load failed')\n"})
    params = {"rootUri": root.as_uri(), "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "broken")}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([FINDFN, "serve"], env=environment, **pipes) as server:
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        assert server.wait(60) == 1
        assert b"ImportError: DLL load failed" in server.stderr.read()
