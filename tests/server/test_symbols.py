"""The setting `workspaceSymbols`, for Helix, Zed and Eglot."""

import os

from support.files import SHOP, write
from support.wire import wired

ON = {"workspaceSymbols": True}


def initialize(wire, root, capabilities=None, **params):
    """Returns whether the server offers `workspace/symbol`."""
    write(root, SHOP)
    params = {"rootUri": root.as_uri(), "capabilities": capabilities or {}, **params}
    offered = wire.ask("initialize", params)["result"]["capabilities"]
    wire.send({"method": "initialized", "params": {}})
    return "workspaceSymbolProvider" in offered


def symbols(wire, query):
    return wire.ask("workspace/symbol", {"query": query})["result"]


def configure(wire, settings):
    params = {"settings": {"findfn": settings}}
    wire.send({"method": "workspace/didChangeConfiguration", "params": params})


def test_a_description_finds_symbols_in_the_order_of_a_search(root):
    with wired() as wire:
        assert initialize(wire, root, initializationOptions=ON)
        wire.ready()
        found = symbols(wire, query := "hash a password with a salt")
        hits = wire.ask("findfn/search", {"query": query})["result"]
        assert [each["name"] for each in found] == [hit["name"] for hit in hits]
        assert found[0] == {
            "name": "hash_password",
            "kind": 12,
            "containerName": "Passwords",
            "location": {"uri": hits[0]["uri"], "range": hits[0]["selectionRange"]},
            "score": hits[0]["score"],
        }
        assert [(s["name"], s["kind"]) for s in symbols(wire, "x kind:type")] == [("Passwords", 5)]
        foreign = symbols(wire, "decode a jpeg photograph's exif orientation lang:js")
        assert [each["containerName"] for each in foreign] == ["(No close match)"]
        assert symbols(wire, "") == []


def test_zed_gets_names_that_hold_the_query_and_sort_by_rank(root):
    with wired() as wire:
        initialize(wire, root, initializationOptions=ON, clientInfo={"name": "Zed Preview"})
        wire.ready()
        names = [each["name"] for each in symbols(wire, "hash a password with a salt")]
    assert names[0] == f"01 Passwords.hash_password  {os.sep}hash a password with a salt"
    assert len(names) > 1
    assert names == sorted(names)


def test_it_is_off_by_default_and_follows_the_settings(root):
    with wired() as wire:
        assert not initialize(wire, root, {"workspace": {"symbol": {"dynamicRegistration": True}}})
        assert wire.ask("workspace/symbol", {"query": "retry"})["error"]["code"] == -32601
        configure(wire, ON)
        (registration,) = wire.expect(method="client/registerCapability")["params"]["registrations"]
        assert registration["method"] == "workspace/symbol"
        wire.ready()
        assert symbols(wire, "retry with backoff")[0]["name"] == "retryWithBackoff"
        configure(wire, {"workspaceSymbols": "yes"})
        assert "true or false" in wire.expect(method="window/showMessage")["params"]["message"]
        assert symbols(wire, "retry with backoff") == []
