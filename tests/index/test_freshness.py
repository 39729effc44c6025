"""The index follows the disk with no word from an editor."""

import os
import shutil
import time

import pytest

from findfn.index import watcher
from support.files import eventually, function, git, write
from support.index import contents, opened, search


@pytest.fixture(params=["watches", "out of watches"])
def watched(request, root, monkeypatch):
    if request.param == "out of watches":

        def refuse(*_):
            raise OSError("OS file watch limit reached")

        monkeypatch.setattr("watchfiles._rust_notify.RustNotify", refuse)
        monkeypatch.setattr(watcher, "_POLL_SECONDS", 0.05)
    write(root, {"app/src/a.py": function("alpha")})
    git(root, "init")
    with opened(root / "app", watch=True) as workspace:
        yield lambda *expected: eventually(lambda: contents(workspace), list(expected), seconds=15)


def test_edits_renames_and_deletions(watched, root):
    app = root / "app"
    before = (app / "src/a.py").stat()
    write(app, {"src/a.py": function("gamma")})
    os.utime(app / "src/a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    watched("src/a.py:gamma")
    (app / "src").rename(app / "lib")
    watched("lib/a.py:gamma")
    write(app, {"lib/new/deep/b.py": function("beta")})
    watched("lib/a.py:gamma", "lib/new/deep/b.py:beta")
    shutil.rmtree(app / "lib")
    write(app, {"lib/c.py": function("delta")})
    watched("lib/c.py:delta")
    write(app, {os.fsdecode(b"lib/\xff.txt"): "", "lib/c.py": function("omega")})
    watched("lib/c.py:omega")
    shutil.rmtree(app)
    watched()
    write(app, {"back.py": function("back")})
    watched("back.py:back")


@pytest.mark.parametrize("rules", ["app/.gitignore", ".gitignore", ".git/info/exclude"])
def test_changes_to_ignore_rules(watched, root, rules):
    write(root, {rules: "src/\n"})
    watched()
    (root / rules).unlink()
    watched("src/a.py:alpha")
    write(root, {"app/src/pyvenv.cfg": ""})
    watched()


def test_a_hit_is_checked_against_its_file(root):
    write(root, {"a.py": function("alpha"), "b.py": function("beta")})
    with opened(root) as workspace:
        write(root, {"a.py": function("gamma") + function("alpha")})
        (root / "b.py").unlink()
        found = {(hit.title, hit.unit.range.start.line) for hit in search(workspace, "value")}
        assert found == {("gamma", 0), ("alpha", 2)}


def test_a_checkout_is_one_batch_and_going_back_embeds_nothing(root):
    git(root, "init")
    expected = {}
    for branch in ("one", "two"):
        git(root, "checkout", "-b", branch)
        write(root, {f"m{n}.py": function(f"{branch}_{n}") for n in range(300)})
        git(root, "add", ".")
        git(root, "commit", "-m", branch)
        expected[branch] = sorted(f"m{n}.py:{branch}_{n}" for n in range(300))
    with opened(root, watch=True) as workspace:
        for branch in ("one", "two", "one"):
            version = workspace._parts.catalog.version
            git(root, "checkout", branch)
            eventually(lambda: contents(workspace), expected[branch])
            assert workspace._parts.catalog.version - version < 15
            assert workspace.status().embedded == 600
    git(root, "checkout", "two")
    with opened(root) as workspace:
        assert workspace.status().embedded == 0


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"src/a.py": function("gamma")}, ["src/a.py:gamma"]),
        ({"src/b.py": function("beta")}, ["src/a.py:alpha", "src/b.py:beta"]),
        ({"src/tool": "#!/usr/bin/python\n" + function("run")}, ["src/a.py:alpha", "src/tool:run"]),
        ({"src/.gitignore": "a.py\n"}, []),
    ],
)
def test_a_change_between_the_first_scan_and_its_watch(root, monkeypatch, change, expected):
    write(root, {"src/a.py": function("alpha"), "src/tool": "", "src/.gitignore": ""})
    # The files above must count as old.
    monkeypatch.setattr(watcher, "_TICK_SECONDS", 0.02)
    time.sleep(0.05)
    start = watcher.Watcher.start
    monkeypatch.setattr(
        watcher.Watcher, "start", lambda *arguments: (write(root, change), start(*arguments))
    )
    with opened(root, watch=True) as workspace:
        eventually(lambda: contents(workspace), expected, seconds=15)
