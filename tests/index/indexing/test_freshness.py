"""The index follows the disk with no word from an editor."""

import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pytest

from findfn.encoder.folder import ModelFolder
from findfn.index.building.entry import run_jobs
from findfn.index.building.jobs import Job, Recipe
from findfn.index.files.watcher import Watcher
from findfn.index.indexing.scanner import Scanner
from findfn.index.storage.cache import version_of
from support.files import eventually, function, git, write
from support.index import contents, opened, search
from support.systems import WINE, in_a_namespace, posix_only, set_home


@pytest.fixture
def watched(root, monkeypatch):
    set_home(monkeypatch, root.parent)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    write(root, {"app/src/a.py": function("alpha")})
    if shutil.which("git"):
        git(root, "init")
        git(root, "config", "core.ignoreCase", "false")
    else:
        write(root, {".git/HEAD": "ref: refs/heads/main\n"})
    with opened(root / "app", watch=True) as workspace:
        # Past the first watches, which would find any change by its time.
        time.sleep(0.5)
        yield lambda *expected: eventually(lambda: contents(workspace), list(expected), seconds=15)


def test_edits_renames_and_deletions(watched, root):
    app = root / "app"
    before = (app / "src/a.py").stat()
    write(app, {"src/a.py": function("gamma")})
    os.utime(app / "src/a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    watched("src/a.py:gamma")
    (app / "src").rename(app / "lib")
    watched("lib/a.py:gamma")
    if WINE:
        # It reports a renamed folder's files by their old names, and keeps a watched one on disk.
        write(app, {"new/deep/b.py": function("beta")})
        watched("lib/a.py:gamma", "new/deep/b.py:beta")
        shutil.rmtree(app / "new")
        watched("lib/a.py:gamma")
        return
    write(app, {"lib/new/deep/b.py": function("beta")})
    watched("lib/a.py:gamma", "lib/new/deep/b.py:beta")
    shutil.rmtree(app / "lib")
    write(app, {"lib/c.py": function("delta")})
    watched("lib/c.py:delta")
    if sys.platform == "linux":
        write(app, {os.fsdecode(b"lib/\xff.txt"): ""})
    write(app, {"lib/c.py": function("omega")})
    watched("lib/c.py:omega")
    shutil.rmtree(app)
    watched()
    time.sleep(1)
    write(app, {"back.py": function("back")})
    watched("back.py:back")
    write(app, {"back.py": function("again")})
    watched("back.py:again")


def test_a_shortage_of_watches(tmp_path):
    """The limit is real, and holds in a user namespace that no other process shares."""
    short = in_a_namespace("echo 1 >/proc/sys/user/max_inotify_watches")
    test = f"{__file__}::test_edits_renames_and_deletions"
    options = ["--log-cli-level=WARNING", f"--basetemp={tmp_path}/inner", "-pno:cacheprovider"]
    run = subprocess.run(
        [*short, sys.executable, "-m", "pytest", test, *options], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout
    assert run.stdout.count("cannot watch files, so polling them: OS file watch limit") == 1


# Windows lets nobody move a folder in which anything is open.
@posix_only
def test_a_folder_above_the_root_is_replaced(watched, root):
    root.rename(root.with_name("old"))
    watched()
    write(root, {"app/b.py": function("beta")})
    watched("b.py:beta")
    write(root, {"app/c.py": function("gamma")})
    watched("b.py:beta", "c.py:gamma")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_changes_to_what_git_tracks_and_to_its_configuration(watched, root):
    write(root, {"app/out/deep/b.py": function("beta"), ".gitignore": "out\nSRC\n"})
    # Long enough for the rules above the root to be polled.
    time.sleep(0.8)
    watched("src/a.py:alpha")
    git(root, "add", "--force", "app/out/deep/b.py")
    watched("out/deep/b.py:beta", "src/a.py:alpha")
    write(root, {"app/out/deep/b.py": function("gamma")})
    watched("out/deep/b.py:gamma", "src/a.py:alpha")
    git(root, "rm", "--cached", "--force", "app/out/deep/b.py")
    watched("src/a.py:alpha")
    git(root, "config", "core.ignoreCase", "true")
    watched()
    (root / ".git").rename(root.with_name("removed"))
    watched("out/deep/b.py:gamma", "src/a.py:alpha")
    write(root, {".gitignore": "out\n"})
    git(root, "init")
    watched("src/a.py:alpha")
    write(root.parent, {"ignores": "a.py\n"})
    git(root, "config", "--global", "core.excludesFile", "~/ignores")
    watched()


def test_a_folder_that_is_empty_or_holds_only_ignored_files_is_watched(root):
    write(root, {".gitignore": "*.o\n", "out/a.o": ""})
    (root / "empty").mkdir()
    write(root, {".git/HEAD": "ref: refs/heads/main\n"})
    with opened(root, watch=True) as workspace:
        time.sleep(0.5)
        write(root, {"out/a.py": function("alpha"), "empty/b.py": function("beta")})
        eventually(lambda: contents(workspace), ["empty/b.py:beta", "out/a.py:alpha"])


@contextmanager
def repeating(step):
    """Twenty times a second."""
    stop = threading.Event()

    def run():
        for n in count():
            step(n)
            if stop.wait(0.05):
                return

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        try:
            yield
        finally:
            stop.set()
        running.result()


def test_a_file_that_never_holds_still_stays_in_the_results(root):
    text = "".join(function(f"step_{n}") for n in range(300)) + function("alpha")
    write(root, {"a.py": text})

    empty_spells = []

    def rewrite(n):
        emptied = time.monotonic()
        with (root / "a.py").open("w") as file:
            time.sleep(0.01)
            file.write(f"{text}# {n}\n")
        empty_spells.append(time.monotonic() - emptied)

    # A search waits a second for a file, and a read waits a tenth for an empty one to fill. A busy
    # machine can overrun either. Only that excuses a miss, and the count then starts again.
    in_a_row, deadline = 0, time.monotonic() + 60
    with opened(root, watch=True) as workspace, repeating(rewrite):
        while in_a_row < 8:
            assert time.monotonic() < deadline
            time.sleep(0.07)
            started = time.monotonic()
            if [hit.title for hit in search(workspace, "alpha", limit=1)] == ["alpha"]:
                in_a_row += 1
                continue
            assert time.monotonic() - started >= 1 or max(empty_spells) >= 0.09
            in_a_row = 0
            eventually(lambda: "a.py:alpha" in contents(workspace), True)


def test_a_file_caught_empty_by_a_rewrite_is_read_again(root, monkeypatch):
    model, file = ModelFolder(), root / "a.py"
    file.touch()
    # The clock stands at the last write, and the writer goes on when the reader pauses.
    monkeypatch.setattr(time, "time", lambda: file.stat().st_mtime)
    monkeypatch.setattr(time, "sleep", lambda _: file.write_text(function("alpha")))
    recipe = Recipe(model.path, model.dimension, version_of(model))
    (outcome,) = run_jobs(recipe, [Job(str(file), "a.py", ())])
    assert len(outcome.segment) == 1
    assert outcome.segment.unit(0)[0].name == "alpha"


def test_writes_to_files_that_are_not_read_cause_no_scans(root, monkeypatch):
    names = ["ignored.py", "excluded.py", "server.log"]
    write(root, dict.fromkeys(names, "") | {".gitignore": "ignored.py", "a.py": function("alpha")})
    scans, scan = [], Scanner.scan
    monkeypatch.setattr(Scanner, "scan", lambda *given: scans.append(1) or scan(*given))

    def append(_):
        for name in names:
            with (root / name).open("a") as file:
                file.write(function("beta"))

    def scans_in_a_while():
        scans.clear()
        time.sleep(0.8)
        return len(scans)

    with opened(root, watch=True, exclude=("excluded.py",)) as workspace, repeating(append):
        eventually(scans_in_a_while, 0, seconds=10)
        write(root, {".gitignore": ""})
        eventually(lambda: "ignored.py:beta" in contents(workspace), True)


@pytest.mark.parametrize(
    "rules", ["app/.gitignore", ".gitignore", ".git/info/exclude", "../.config/git/ignore"]
)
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
            views = set()
            git(root, "checkout", branch)
            eventually(
                lambda v=views: v.add(workspace.view()) or contents(workspace), expected[branch]
            )
            assert len(views) < 15
            assert workspace.status().embedded == 600
    git(root, "checkout", "two")
    with opened(root) as workspace:
        assert workspace.status().embedded == 0


CHANGES = [
    ({"src/a.py": function("gamma")}, ["src/a.py:gamma"]),
    ({"src/b.py": function("beta")}, ["src/a.py:alpha", "src/b.py:beta"]),
    ({"src/tool": "#!/usr/bin/python\n" + function("run")}, ["src/a.py:alpha", "src/tool:run"]),
    ({"src/.gitignore": "a.py\n"}, []),
]


@pytest.fixture(scope="module")
def old_projects(tmp_path_factory):
    """One for each change. Files from the last two seconds would be read again in any case."""
    roots = [tmp_path_factory.mktemp("old").resolve() for _ in CHANGES]
    for root in roots:
        write(root, {"src/a.py": function("alpha"), "src/tool": "", "src/.gitignore": ""})
    time.sleep(2.1)
    return roots


@pytest.mark.parametrize(("change", "expected"), CHANGES)
def test_a_change_between_the_first_scan_and_its_watch(old_projects, monkeypatch, change, expected):
    root, start = old_projects.pop(), Watcher.start
    monkeypatch.setattr(Watcher, "start", lambda *given: (write(root, change), start(*given)))
    with opened(root, watch=True) as workspace:
        eventually(lambda: contents(workspace), expected, seconds=15)
