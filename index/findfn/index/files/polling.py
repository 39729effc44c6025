"""Changes of which the system sends no word, so that they have to be looked for."""

import os
import platform
import re
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

_LINUX_FROM_WINDOWS = ("\\\\wsl$\\", "\\\\wsl.localhost\\")
_ESCAPE = re.compile(rb"\\([0-7]{3})")


class Chore:
    """Runs when it is called and due: not too often, and for a small share of the time."""

    def __init__(self, work: Callable[[], object], least_seconds: float) -> None:
        self._work, self._least_seconds, self._due = work, least_seconds, 0.0

    def __call__(self) -> None:
        if (started := time.monotonic()) >= self._due:
            self._work()
            self._due = started + max(self._least_seconds, 20 * (time.monotonic() - started))


def can_read(path: str) -> bool:
    """All of a file, since a lock may cover a part. Or the names in a folder."""
    try:
        if os.path.isdir(path):
            os.scandir(path).close()
        elif os.path.isfile(path):
            Path(path).read_bytes()
        else:
            # It is gone, which is news too, unless its folder hides it.
            os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return True


def across_wsl(roots: Collection[str]) -> set[str]:
    """The roots on a Windows drive as WSL sees it, or the reverse. No event crosses that border."""
    if sys.platform == "win32":
        return {root for root in roots if root.lower().startswith(_LINUX_FROM_WINDOWS)}
    drives = []
    with suppress(OSError):
        for line in Path("/proc/self/mounts").read_bytes().splitlines():
            source, place, kind, options, *_ = line.split(b" ")
            is_shared = kind == b"virtiofs" and "microsoft" in platform.release()
            if is_shared or b"drvfs" in (source, kind) or b"aname=drvfs" in options:
                drives.append(os.fsdecode(_ESCAPE.sub(lambda x: bytes([int(x[1], 8)]), place)))
    return {root for root in roots if any(map(Path(root).is_relative_to, drives))}
