"""One spelling for each file, so that paths can be compared as strings."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from unicodedata import normalize

# As in \\?\C:\code and \\?\UNC\host\share
_LONG_FORM = re.compile(r"^\\\\\?\\(?:(UNC\\)|(?=\w:))")
# As in \\host\c$ and \\wsl.localhost\Debian
_DISK_SHARE = re.compile(r".*\\\w\$$|\\\\wsl(?:\$|\.localhost)\\", re.IGNORECASE)


def real_path(path: str | os.PathLike[str]) -> str:
    """Absolute, with links resolved, and spelt as the folders on the way list it.

    Windows, macOS and their drives under Linux also open a file by its name in another case.
    """
    real = os.path.realpath(path)
    if sys.platform != "win32":
        return _as_listed(os.sep, Path(real).parts[1:])
    # Windows has seen to all but the drive or the share, and has lengthened names such as PROGRA~1.
    drive, rest = os.path.splitdrive(_LONG_FORM.sub(lambda found: r"\\" * bool(found[1]), real))
    return (drive.upper() if drive.endswith(":") else drive.lower()) + (rest or os.sep)


def below_a_root(path: Path, roots: Sequence[Path]) -> str:
    """Resolve the links on the way to a root, but none inside it, as the index follows none."""
    if ".." not in path.parts:
        for start in reversed((path, *path.parents)):
            if any(map(Path(real := real_path(start)).is_relative_to, roots)):
                return _as_listed(real, path.relative_to(start).parts)
    return real_path(path)


def is_whole_disk(folder: Path) -> bool:
    """The top of a share has no parent either, but is most often one folder of its host."""
    is_share = folder.drive.startswith("\\\\") and not _DISK_SHARE.match(folder.drive)
    return folder == folder.parent and not is_share


def ignores_case(folder: str | os.PathLike[str]) -> bool:
    """Whether the names in a folder can be given in any case. An empty one is taken to be usual."""
    with suppress(OSError):
        names = os.listdir(folder)
        for name in names:
            if name.isascii() and (other := name.swapcase()) != name:
                return other not in names and os.path.lexists(os.path.join(folder, other))
    return sys.platform in ("win32", "darwin")


def folded(text: str) -> str:
    """The same for all spellings of a name."""
    return normalize("NFC", text.lower())


def _as_listed(folder: str, names: Iterable[str]) -> str:
    return reduce(_entry, names, folder)


def _entry(folder: str, name: str) -> str:
    path = os.path.join(folder, name)
    with suppress(OSError, ValueError):
        # Most file systems know one spelling, which shows without listing the folder.
        other = next(filter(name.__ne__, (name.swapcase(), *_forms(name))), None)
        if other and os.path.lexists(os.path.join(folder, other)) and os.path.lexists(path):
            if name in (names := os.listdir(folder)):
                return path
            key = folded(name)
            return os.path.join(folder, next((n for n in names if folded(n) == key), name))
    return path


def _forms(name: str) -> tuple[str, str]:
    return normalize("NFC", name), normalize("NFD", name)
