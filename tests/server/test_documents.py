"""Documents that are no ordinary files, and workspaces with nothing in them."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import editing
from support.files import SHOP, function, write
from support.systems import set_home

DRAFT = "untitled:Untitled-1"


async def places(editor, query):
    return [(hit["uri"], hit["name"]) for hit in await editor.search(query, limit=50)]


@pytest.mark.parametrize("has_folder", [True, False])
async def test_an_untitled_buffer_is_searched_under_its_own_uri(root, cache, has_folder):
    write(root, SHOP)
    other = "untitled:/my%20dir/new.py"
    async with editing(*[root] * has_folder) as editor:
        await editor.ready()
        editor.open(DRAFT, "", "python")
        editor.edit(DRAFT, function("draft_invoice"))
        # VS Code's client says this of any document that is not dirty.
        editor.save(DRAFT)
        editor.open(other, function("draft_letter"), "python")
        editor.configure(workers=1)
        await editor.ready()
        assert (await places(editor, "draft_invoice"))[0] == (DRAFT, "draft_invoice")
        params = {"textDocument": {"uri": DRAFT}, "position": {"line": 1, "character": 0}}
        assert (await editor.request("findfn/similar", params))[0]["uri"] == other

        editor.close(DRAFT)
        editor.open(DRAFT, "func draftInvoice() { send() }", "go")
        hits = [hit for hit in await editor.search("draft invoice") if hit["uri"] == DRAFT]
        assert [(hit["name"], hit["language"]) for hit in hits] == [("draftInvoice", "go")]

        editor.close(DRAFT)
        assert DRAFT not in dict(await places(editor, "draft invoice"))
        with pytest.raises(JsonRpcException, match="open untitled buffer"):
            await editor.request("findfn/similar", params)
    assert not any(b"draft" in f.read_bytes() for f in cache.rglob("*") if f.is_file())


@pytest.mark.parametrize("has_folder", [True, False])
async def test_foreign_large_and_secret_documents_are_not_searched(root, has_folder):
    write(root, {".env": "SAVED=1"})
    text = function("hidden")
    async with editing(*[root] * has_folder, options={"maxFileSize": 1000}) as editor:
        for scheme in ("git", "output", "vscode-notebook-cell"):
            editor.open(f"{scheme}:{root}/a.py", text, "python")
        editor.open(DRAFT, text * 100, "python")
        editor.open(root / "large.py", text * 100, "python")
        for secret in (root / ".env", root / ".npmrc", f"untitled:{root.as_posix()}/.env"):
            editor.open(secret, "HIDDEN=hunter2\n", "shellscript")
        editor.open(root / "plain.py", function("shown"), "python")
        await editor.ready()
        assert await editor.names("hidden") == ["shown"]
        assert editor.messages == []


@pytest.mark.parametrize(
    ("place", "cause", "warns"),
    [
        (None, "No folder is open", False),
        ("project", ".gitignore", False),
        ("missing", "does not exist", False),
        ("home", "too wide", True),
        ("memfs:/project", "memfs:/project is not indexed", True),
    ],
)
async def test_an_empty_index_says_why(root, tmp_path, monkeypatch, place, cause, warns):
    write(root, {".gitignore": "", "src/.gitignore": "*", "src/a.py": function("alpha")})
    set_home(monkeypatch, tmp_path / "home")
    roots = [place if ":" in place else tmp_path / place] if place else []
    async with editing(*roots) as editor:
        status = await editor.ready()
        assert status["units"] == 0
        assert cause in status["message"]
        await editor.until(lambda _: editor.statuses and editor.statuses[-1].state == "ready")
        assert editor.statuses[-1].message == status["message"]
        editor.configure(workers=1)
        editor.open(DRAFT, function("draft"), "python")
        assert "message" not in await editor.ready()
        shown = [(each.type, cause in each.message) for each in editor.client.messages]
        assert shown == [(types.MessageType.Warning, True)] * warns
