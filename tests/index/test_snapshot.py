"""A start from the snapshot gives what a fresh index would."""

import pytest

from findfn.index.files import walk
from findfn.index.search import searcher
from findfn.index.storage import shelf, snapshot_file
from findfn.index.storage.store import Store
from support.files import SHOP, function, write
from support.index import contents, opened, search


def answers(root, **settings):
    with opened(root, **settings) as workspace:
        return contents(workspace), search(workspace, "email the customer")


def test_a_second_start_reads_no_record(root, monkeypatch):
    write(root, SHOP)
    expected = answers(root)
    monkeypatch.setattr(Store, "records", lambda *_: pytest.fail("read a record"))
    assert answers(root) == expected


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


@pytest.mark.parametrize("room", [0, 1 << 20], ids=["texts left on disk", "texts in memory"])
def test_damage_anywhere_in_it_is_noticed(root, cache, monkeypatch, room):
    monkeypatch.setattr(shelf, "_KEPT_IN_MEMORY", room)
    write(root, SHOP)
    expected = answers(root)
    (file,) = cache.glob("*/snapshot-*")
    whole = file.read_bytes()
    for at in (3, 40, len(whole) // 2, len(whole) - 200, len(whole) - 1):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            snapshot_file.delete(file.parent)
            file.write_bytes(damaged)
            assert answers(root) == expected


def test_unsaved_text_never_enters_it(root, cache):
    write(root, SHOP)
    with opened(root) as workspace:
        workspace.inbox.set_buffer(str(root / "mail.py"), function("top_secret"))
        assert workspace.wait_until_ready(60)
        write(root, {f"new{n}.py": function("new") for n in range(5)})
        workspace.inbox.changed([str(root)])
        assert workspace.wait_until_ready(60, with_graph=True)
        assert "mail.py:top_secret" in contents(workspace)
    assert not any(b"top_secret" in file.read_bytes() for file in cache.glob("*/*"))


def test_a_save_that_coarse_file_times_hide_is_not_undone(root, monkeypatch):
    for module in (walk, searcher):
        monkeypatch.setattr(module, "stamp_of", lambda status: (status.st_size,))
    write(root, {f"m{n}.py": function("alpha") for n in range(40)})
    with opened(root) as workspace:
        write(root, {"m0.py": function("gamma")})
        workspace.inbox.changed([str(root / "m0.py")])
        assert workspace.wait_until_ready(60)
    assert "m0.py:gamma" in answers(root)[0]
