"""Text that leaves the workspace leaves the cache."""

import shutil

import pytest

from findfn.encoder.folder import BUNDLED
from support.cache import stored_text
from support.files import SHOP, eventually, function, run_findfn, write
from support.index import opened

SECRET = {"keys.py": 'PASSWORD = "walrus"\n'}
REMOVALS = {
    "deleted": lambda root: (root / "keys.py").unlink(),
    "edited": lambda root: write(root, {"keys.py": "PASSWORD = ask()\n"}),
    "ignored": lambda root: write(root, {".gitignore": "keys.py"}),
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_it_is_gone_when_indexing_ends(root, cache, removal):
    write(root, SHOP | SECRET)
    run_findfn(root, "index", check=True)
    assert b"walrus" in stored_text(cache)
    REMOVALS[removal](root)
    run_findfn(root, "index", check=True)
    assert b"walrus" not in stored_text(cache)
    assert b"send_receipt" in stored_text(cache)


def test_it_is_gone_soon_after_a_server_goes_idle(root, cache):
    write(root, SHOP | SECRET)
    with opened(root, watch=True, fill_graph=True):
        assert b"walrus" in stored_text(cache)
        REMOVALS["deleted"](root)
        eventually(lambda: list(cache.glob("*/edited-*.npy")) != [], True, seconds=60)
    assert b"walrus" not in stored_text(cache)


def test_it_is_gone_from_drafts_and_from_the_store_of_another_model(root, cache, tmp_path):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    (model / "config.json").write_text((model / "config.json").read_text() + "\n")
    write(root, SHOP | SECRET)
    with opened(root, model=model):
        (folder,) = cache.iterdir()
        (folder / "files-of-a-killed-process.npy.draft").write_text("walrus")
    REMOVALS["deleted"](root)
    with opened(root, fill_graph=True):
        assert b"walrus" not in stored_text(cache)
    with opened(root, model=model) as workspace:
        assert workspace.status().embedded == 0


def test_what_one_process_excludes_stays_for_the_others(root, cache):
    write(root, SHOP)
    for exclude in ((), ("auth",)):
        with opened(root, fill_graph=True, exclude=exclude):
            pass
    assert b"hash_password" in stored_text(cache)


def test_saves_do_not_pile_up_segments(root, cache):
    with opened(root) as workspace:
        for n in range(60):
            write(root, {f"m{n}.py": function(f"step_{n}")})
            workspace.inbox.changed([str(root / f"m{n}.py")])
            assert workspace.wait_until_ready(60)
        assert workspace.status().methods == 60
    assert len(list(cache.glob("*/files-*.npy"))) < 30
