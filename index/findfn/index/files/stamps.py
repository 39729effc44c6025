"""Telling that a file has changed, without reading it."""

from findfn.base.system import file_stamp

# Size, mtime, ctime and inode. It changes whenever a file's content may have: ctime shows an edit
# that restores mtime.
Stamp = tuple[int, ...]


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
        return file_stamp(file, follow_links=True)
    except (OSError, ValueError):
        return ()
