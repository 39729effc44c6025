"""Marks for the tests that not every system can run, and what systems do in different ways."""

import ctypes
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(WINDOWS, reason="needs POSIX")
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows")


def set_home(monkeypatch, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))


def link(path, target):
    """Skips the test under Wine, and for a Windows user who may not make links."""
    with suppress(*[OSError] * WINDOWS):
        path.symlink_to(target, (path.parent / target).is_dir())
    if not path.is_symlink():
        pytest.skip("needs symbolic links")


def in_a_namespace(setup):
    """What goes before a command to run it after `setup`, with mounts and limits of its own."""
    start = ["unshare", "-Urm", "sh", "-c", f'{setup} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*start, "true"]).returncode:
        pytest.skip("needs user namespaces")
    return start
