"""A working day, through the real server and the bundled model."""

import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from findfn.encoder.folder import BUNDLED
from support.editor import editing, folder
from support.files import SHOP, function, run_findfn, write
from support.systems import set_home

UNZIP = """
def unpack(archive, target):
    zipfile.ZipFile(archive).extractall(target)
"""


async def test_index_search_edit_save_and_restart(root):
    write(root, SHOP)
    mail = root / "mail.py"
    async with editing(root) as editor:
        status = await editor.ready()
        assert (status["files"], status["methods"]) == (3, 4)
        assert status["embedded"] == (units := status["units"])
        assert (await editor.names("email the customer"))[0] == "send_receipt"

        # The new method goes on top, so the two old ones move.
        text = UNZIP + mail.read_text()
        editor.open(mail)
        editor.edit(mail, text)
        editor.save(mail, text)
        status = await editor.ready()
        assert (status["methods"], status["embedded"]) == (5, units + 1)
        assert (await editor.names("extract a zip file"))[0] == "unpack"
        assert (await editor.search("email the customer"))[0]["range"]["start"]["line"] == 3

        editor.save(mail, text.replace("zipfile.ZipFile", "tarfile.open"))
        assert (await editor.ready())["embedded"] == units + 2
        assert await editor.command("findfn.reindex") is None
        assert (await editor.ready())["embedded"] == units + 2

    async with editing(root) as editor:
        status = await editor.ready()
        assert (status["methods"], status["embedded"]) == (5, 0)
        assert (await editor.names("extract a tar file"))[0] == "unpack"


async def test_the_cli_and_the_server_share_a_store(root):
    write(root, SHOP)
    assert "5 embedded" in run_findfn(root, "index").stdout
    async with editing(root_uri=root.as_uri()) as editor:
        status = await editor.ready()
        assert (status["methods"], status["embedded"]) == (4, 0)


async def test_progress_begins_and_ends(root):
    write(root, SHOP)
    async with editing(root) as editor:
        await editor.until(lambda _: any(s.state == "ready" for s in editor.statuses))
        await editor.status()
        (reports,) = editor.client.progress_reports.values()
        assert (reports[0].kind, reports[-1].kind) == ("begin", "end")
        assert reports[-1].message == "5 units (4 methods)"


async def test_an_unsaved_buffer_is_searched_but_never_stored(root, cache):
    write(root, SHOP)
    mail = root / "mail.py"
    async with editing(root) as editor:
        embedded = (await editor.ready())["embedded"]
        editor.open(mail)
        editor.edit(mail, UNZIP)
        editor.open(root / "new.py", function("never_saved"))
        names = await editor.names("extract a zip file")
        assert names[0] == "unpack"
        assert "never_saved" in names
        assert "send_receipt" not in names
        assert "unpack" not in run_findfn(root, "search", "extract a zip file").stdout

        editor.close(mail)
        editor.close(root / "new.py")
        names = await editor.names("extract a zip file", kind="method")
        assert set(names) == {
            "send_receipt",
            "resize_thumbnail",
            "hash_password",
            "retryWithBackoff",
        }
        assert (await editor.ready())["embedded"] == embedded + 2
    assert not any(b"unpack" in f.read_bytes() for f in cache.rglob("*") if f.is_file())


async def test_an_open_file_without_edits_follows_the_disk(root):
    write(root, {"a.py": function("before")})
    async with editing(root) as editor:
        editor.open(root / "a.py")
        await editor.ready()
        write(root, {"a.py": function("after")})
        assert await editor.names("value") == ["after"]
        # New settings keep the unsaved buffers, and bring back no text that has left the disk.
        editor.open(root / "b.py", function("unsaved"))
        editor.configure(workers=7)
        await editor.ready()
        assert sorted(await editor.names("value")) == ["after", "unsaved"]


async def test_folders_come_and_go(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write(first, {"a.py": function("alpha"), "inner/b.py": function("beta")})
    write(second, {"c.py": function("gamma")})
    async with editing(first, first / "inner") as editor:

        async def after(added=(), removed=()):
            event = types.WorkspaceFoldersChangeEvent(
                [*map(folder, added)], [*map(folder, removed)]
            )
            params = types.DidChangeWorkspaceFoldersParams(event)
            editor.client.workspace_did_change_workspace_folders(params)
            await editor.ready()
            return sorted(await editor.names("value"))

        assert await after() == ["alpha", "beta"]
        assert await after(added=[second]) == ["alpha", "beta", "gamma"]
        assert await after(removed=[first]) == ["beta", "gamma"]
        assert await after(removed=[second, first / "inner"]) == []
        assert (await editor.status())["embedded"] == 3


async def test_settings_apply_without_a_restart(root):
    write(root, SHOP)
    async with editing(root, options={"exclude": ["web/"]}) as editor:
        assert (await editor.ready())["files"] == 2
        editor.configure(exclude=[], maxFileSize=200, workers="many")
        status = await editor.ready()
        assert (status["files"], status["skipped"]) == (2, {"too large": 1})
        assert editor.messages == [
            "findfn: the setting workers must be a whole number from 0 to 64, not 'many'"
        ]


async def test_skipped_files_are_listed_and_the_client_hears_when_they_go(root):
    write(root, {**SHOP, ".env": "KEY=1"})
    async with editing(root) as editor:
        await editor.until(lambda _: any(s.state == "ready" for s in editor.statuses))
        status = await editor.command("findfn.status", {"skipped": True})
        assert status["skippedFiles"] == {(root / ".env").as_uri(): "secret"}
        assert "skippedFiles" not in await editor.status()
        (root / ".env").unlink()
        await editor.until(lambda _: not editor.statuses[-1].skipped)


@pytest.mark.parametrize("file", ["config.json", "code.onnx", "query.onnx", "table.npy"])
@pytest.mark.parametrize("damage", ["missing", "truncated"])
async def test_a_bad_model_is_an_error_until_it_is_replaced(root, tmp_path, file, damage):
    write(root, SHOP)
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    if damage == "missing":
        (model / file).unlink()
    else:
        (model / file).write_bytes((model / file).read_bytes()[:100])
    async with editing(root, options={"model": str(model)}) as editor:
        status = await editor.until(lambda status: status["state"] != "indexing")
        assert status["state"] == "error"
        assert file in status["message"]
        assert status["setting"] == "model"
        with pytest.raises(JsonRpcException, match="cannot load the model"):
            await editor.search("anything")
        if file == "table.npy":
            editor.configure(model=None)
            assert (await editor.ready())["methods"] == 4


@pytest.mark.parametrize("opens_home", [True, False])
async def test_a_home_folder_or_a_lone_file_starts_no_crawl(root, monkeypatch, opens_home):
    write(root, SHOP)
    set_home(monkeypatch, root)
    async with editing(*[root] * opens_home) as editor:
        editor.open(root / "auth/passwords.py")
        assert (await editor.ready())["files"] == 1
        assert await editor.names("anything kind:method") == ["hash_password"]
        assert any("too wide" in message for message in editor.messages) == opens_home
