"""What the file systems of Windows and WSL do that Linux's own do not."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path

import pytest

from findfn.index.files.walk import is_within, walk
from support.files import eventually, function, run_findfn, write
from support.systems import WINDOWS, in_a_namespace, linux_only, windows_only
from support.wire import wired


@contextmanager
def locked(file, monkeypatch):
    """It cannot be read, and the end of that changes nothing about the file."""
    if WINDOWS:
        import _winapi

        # This call reads names in the code page. The handle is shared with nobody.
        with chdir(file.parent):
            handle = _winapi.CreateFile(file.name, _winapi.GENERIC_READ, 0, 0, 3, 0, 0)
        yield
        _winapi.CloseHandle(handle)
        return
    # Other systems have no such lock, so an audit hook plays one, here and in each new process.
    lock = file.parent.with_name("lock")
    hook = f"""
import os, sys
def refuse(event, arguments):
    if event == "open" and str(arguments[0]) == {str(file)!r} and os.path.exists({str(lock)!r}):
        raise PermissionError(13, "locked")
sys.addaudithook(refuse)
"""
    write(lock, {"sitecustomize.py": hook})
    monkeypatch.setenv("PYTHONPATH", str(lock), prepend=os.pathsep)
    yield
    lock.rename(lock.with_name("lifted"))


def test_a_file_that_was_locked_is_read_by_the_next_command(root, monkeypatch):
    write(root, {"a.py": function("alpha")})
    with locked(root / "a.py", monkeypatch):
        assert "a.py: unreadable" in run_findfn(root, "status", "--skipped").stdout
    assert "1 method in 1 file" in run_findfn(root, "status").stdout


def test_a_server_reads_a_file_once_its_lock_is_lifted(root, monkeypatch):
    write(root, {"a.py": function("alpha")})
    # The watcher would read a newer file again in any case.
    time.sleep(2.1)
    with ExitStack() as stack:
        with locked(root / "a.py", monkeypatch):
            wire = stack.enter_context(wired())
            wire.start(root)
            assert wire.ready()["skipped"] == {"unreadable": 1}
            time.sleep(0.5)
        eventually(lambda: wire.ready()["methods"], 1, seconds=15)
        assert wire.ready()["skipped"] == {}


@windows_only
def test_a_junction_is_not_followed(root):
    import _winapi

    write(root, {"src/a.py": function("alpha")})
    with suppress(OSError):
        _winapi.CreateJunction(str(root), str(root / "src/loop"))
    if not (root / "src/loop/src").exists():
        pytest.skip("Wine makes no junctions")
    listing = walk(root)
    assert list(listing.files) == [str(root / "src/a.py")]
    assert listing.skipped == {str(root / "src/loop"): "link"}


def test_the_top_of_a_drive_or_a_share_holds_its_files(root):
    for top in [root.anchor, *["\\\\host\\share\\"] * WINDOWS]:
        assert is_within(os.path.join(top, "src", "a.py"), {top})
        assert not is_within("untitled:a.py", {top})


@linux_only
def test_a_path_past_the_systems_limit_is_counted_as_skipped(root):
    # Each half is short enough to make.
    half = Path(*["d" * 200] * 11)
    write(root, {half / "a.py": "", "rest" / half / "b.py": ""})
    (root / "rest").rename(root / half / "rest")
    listing = walk(root)
    assert list(listing.files) == [str(root / half / "a.py")]
    assert list(listing.skipped.values()) == ["path too long"]


ON_A_WINDOWS_DRIVE = """
import os, sys, time
from pathlib import Path
from support.files import eventually, function, write
from support.index import contents, opened
drive = Path(sys.argv[1])
write(drive, {"app/a.py": function("alpha")})
os.link(drive / "app/a.py", drive / "a.py")
with opened(drive / "app", watch=True) as workspace:
    time.sleep(1)
    # Like a write from Windows, one through a name outside the root sends no event.
    write(drive, {"a.py": function("gamma")})
    eventually(lambda: contents(workspace), ["a.py:gamma"], seconds=15)
"""


def test_wsl_polls_a_windows_drive_wherever_it_is_mounted(tmp_path):
    (drive := tmp_path / "drive c").mkdir()
    command = in_a_namespace(f"mount -t tmpfs drvfs '{drive}'")
    tests = {"PYTHONPATH": str(Path(__file__).parents[2])}
    program = [sys.executable, "-c", ON_A_WINDOWS_DRIVE, drive]
    subprocess.run([*command, *program], env=os.environ | tests, check=True)
