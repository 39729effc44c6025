"""The calls that differ between Windows and the other systems."""

import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

if sys.platform == "win32":
    from findfn.base.windows import file_stamp as file_stamp
    from findfn.base.windows import is_link as is_link
    from findfn.base.windows import is_running as is_running
    from findfn.base.windows import open_shared as open_shared
    from findfn.base.windows import spawn_options as spawn_options
    from findfn.base.windows import unlink_shared as unlink_shared
    from findfn.base.windows import usable_cores as usable_cores
else:

    def usable_cores() -> int:
        """Those that this process's affinity allows."""
        return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

    def is_running(pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except (OSError, OverflowError):
            return False
        return True

    def spawn_options(is_polite: bool = False) -> dict[str, Any]:
        """For `subprocess`. Here, a polite child has to lower its own priority."""
        return {}

    def file_stamp(path: str, follow_links: bool = False) -> tuple[int, ...]:
        """Size, mtime, ctime and inode."""
        status = os.stat(path, follow_symlinks=follow_links)
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino

    def is_link(entry: os.DirEntry[str]) -> bool:
        return entry.is_symlink()

    def open_shared(path: Path) -> int:
        """A descriptor for reading, which does not keep `unlink_shared` from removing the file."""
        return os.open(path, os.O_RDONLY)

    def unlink_shared(path: Path) -> None:
        path.unlink()


def take_stdin() -> BinaryIO:
    """Move stdin to a descriptor that no library knows of.

    On Windows, any call on a pipe waits behind a read of it, and a DLL that is being loaded may ask
    what stdin is. With a thread waiting for input, an import would then hang until some came.
    """
    stream = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return stream
