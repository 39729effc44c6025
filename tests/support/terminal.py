"""Programs on a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

LINK = re.compile(r"\x1b\]8;[\w=-]*;([!-~]*)\x1b\\")


def plain(screen):
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", LINK.sub("", screen))


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self._bytes = descriptor, b""

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def read(self, until=None):
        """All that was shown since the last call, once that holds `until` or the program ends."""
        self._bytes, screen = b"", ""
        with suppress(OSError):
            while not (until and until in plain(screen)):
                assert select.select([self._descriptor], [], [], 60)[0], screen
                self._bytes += (chunk := os.read(self._descriptor, 4096))
                screen = self._bytes.decode(errors="ignore")
                if not chunk:
                    break
        return screen


@contextmanager
def terminal(root, *command, **env):
    """80 columns wide, with our findfn first on the path."""
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {"TERM": "xterm", "PATH": path, "FINDFN_CACHE_DIR": os.environ["FINDFN_CACHE_DIR"], **env}
    start = lambda: os.login_tty(theirs)  # noqa: E731
    with subprocess.Popen(command, cwd=root, env=env, preexec_fn=start) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(ours)


def on_a_terminal(root, *command, **env):
    with terminal(root, *command, **env) as screen:
        return screen.read()
