"""A start from the cache gives what a fresh index would."""

import gc
import os
import shutil

import pytest

from findfn.index.files import walk
from findfn.index.settings import Settings
from findfn.index.storage import array_file
from findfn.index.workspace import Workspace
from support.cache import stored_text
from support.files import SHOP, function, run_findfn, write
from support.index import contents, opened, search
from support.systems import posix_only


def answers(root, **settings):
    with opened(root, **settings) as workspace:
        return contents(workspace), search(workspace, "email the customer")


@posix_only
def test_a_current_cache_answers_though_it_is_read_only(root, cache):
    write(root, SHOP)
    expected = run_findfn(root, "search", "email the customer", check=True).stdout
    for path in (*cache.glob("*/*"), *cache.iterdir(), cache):
        path.chmod(0o500)
    assert run_findfn(root, "search", "email the customer", as_user=True).stdout == expected
    assert "0 embedded now" in run_findfn(root, "index", as_user=True, check=True).stdout


def test_what_changed_since_is_not_taken_from_it(root, cache, monkeypatch):
    others = {f"{name}.py": function(name) for name in ("edited", "deleted", "excluded")}
    write(root, SHOP | others | {"web/retry.ts": "", "large.py": function("large") * 30})
    answers(root)
    write(root, {"edited.py": function("send_email")})
    (root / "deleted.py").unlink()
    (root / "web/retry.ts").unlink()
    settings = {"exclude": ("excluded.py",), "max_file_size": 1000}
    restored = answers(root, **settings)
    monkeypatch.setenv("FINDFN_CACHE_DIR", str(cache / "fresh"))
    assert restored == answers(root, **settings)
    assert len(restored[0]) == 5


def test_a_search_before_the_first_scan_ends_shows_only_what_belongs(root):
    crowd = {f"crowd/{n}/logo.png": "" for n in range(1500)}
    write(root, crowd | {f"{name}.py": function(name) for name in ("kept", "ignored", "deleted")})
    answers(root)
    write(root, {".gitignore": "ignored.py"})
    (root / "deleted.py").unlink()
    with Workspace([root], Settings(workers=1), watch=True) as workspace:
        assert [hit.title for hit in search(workspace, "value kind:method")] == ["kept"]


def test_damage_anywhere_in_a_segment_is_noticed(root, cache):
    write(root, SHOP)
    expected = answers(root)
    for share in (0, 0.01, 0.5, 0.999):
        for cut in (False, True):
            (file,) = cache.glob("*/files-*")
            data = bytearray(file.read_bytes())
            data[at := int(share * len(data))] ^= 0xFF
            # Windows refuses while the last workspace still has it mapped.
            gc.collect()
            file.write_bytes(data[:at] if cut else data)
            assert answers(root) == expected


def test_a_large_segment_is_read_whole_only_until_it_is_known_and_once_it_changes(
    root, cache, monkeypatch
):
    monkeypatch.setattr(array_file, "LARGE_BYTES", 0)
    write(root, SHOP)
    expected = answers(root)
    assert not list(cache.glob("*/*.checked"))
    (file,) = cache.glob("*/files-*")
    os.utime(file, (1e9, 1e9))
    answers(root)
    with monkeypatch.context() as patch:
        patch.setattr(array_file, "xxh3_64_hexdigest", None)
        assert answers(root) == expected
    gc.collect()
    file.write_bytes(file.read_bytes()[:-500] + bytes(500))
    os.utime(file, (1e9, 1e9))
    assert answers(root) == expected
    assert not list(cache.glob(f"*/{file.stem}.*"))


@posix_only
@pytest.mark.parametrize("fault", ["deleted", "cut short"])
def test_a_running_index_survives_its_cache(root, cache, fault):
    write(root, SHOP)
    with opened(root) as workspace:
        expected = search(workspace, "email the customer")
        if fault == "deleted":
            shutil.rmtree(cache)
        else:
            next(cache.glob("*/files-*")).write_bytes(b"")
        search(workspace, "email the customer")
        assert workspace.wait_until_ready(60)
        assert search(workspace, "email the customer") == expected


def test_unsaved_text_never_enters_it(root, cache):
    write(root, SHOP)
    with opened(root, fill_graph=True) as workspace:
        workspace.inbox.set_buffer(str(root / "mail.py"), function("top_secret"))
        write(root, {f"new{n}.py": function("new") for n in range(5)})
        workspace.inbox.changed([str(root)])
        assert workspace.wait_until_ready(60, with_graph=True)
        assert "mail.py:top_secret" in contents(workspace)
    assert b"send_receipt" in stored_text(cache)
    assert b"top_secret" not in stored_text(cache)


def test_a_save_that_coarse_file_times_hide_is_not_undone(root, monkeypatch):
    monkeypatch.setattr(walk, "file_stamp", lambda path: (os.path.getsize(path),))
    write(root, {f"m{n}.py": function("alpha") for n in range(40)})
    with opened(root) as workspace:
        write(root, {"m0.py": function("gamma")})
        workspace.inbox.changed([str(root / "m0.py")])
        assert workspace.wait_until_ready(60)
    with opened(root) as workspace:
        assert "m0.py:gamma" in contents(workspace)
