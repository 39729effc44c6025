"""Telling that a file has changed, without reading it."""

import os

# Size, mtime, ctime and inode. It changes whenever a file's content may have: ctime shows an edit
# that restores mtime.
Stamp = tuple[int, ...]


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Stamps(dict[str, Stamp]):
    """Files that something was worked out from, as they were then. Some may be missing."""

    def note(self, file: str) -> str:
        """Call this before reading the file."""
        if file not in self:
            self[file] = stamp_at(file)
        return file

    def changed(self) -> list[str]:
        return [file for file, stamp in self.items() if stamp_at(file) != stamp]


def stamp_at(file: str) -> Stamp:
    try:
        return stamp_of(os.stat(file))
    except (OSError, ValueError):
        return ()
