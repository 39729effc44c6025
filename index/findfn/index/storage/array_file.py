"""Named arrays in one immutable, memory-mapped file.

It is a `.npy` file of one record, with a field for each array. Its name ends with its checksum.
"""

import io
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import finalize

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_hexdigest

from findfn.base.drafts import drafted
from findfn.base.memory import map_file
from findfn.base.system import file_stamp, open_shared, unlink_shared

Arrays = Mapping[str, NDArray[Any]]

LARGE_BYTES = 4_000_000
_NOTE, _NOTE_SECONDS = ".checked", 24 * 3600
# A younger file may not have reached the disk, so a power cut could damage it and leave its stamp.
_FLUSH_SECONDS = 60


class DamagedError(OSError):
    pass


class ArrayFile:
    def __init__(self, path: Path, known_stamp: tuple[int, int] | None = None) -> None:
        """A file that another process has checked, and that still has its stamp, is not read."""
        self.path = path
        self._descriptor = open_shared(path)
        finalize(self, os.close, self._descriptor)
        self.stamp = self._stamp()
        data = map_file(self._descriptor) if self.stamp[0] else None
        is_known = self.stamp == known_stamp
        # What to write down once it has been checked, if it is worth that.
        self._note = b""
        if not is_known and self.stamp[0] >= LARGE_BYTES:
            note = f"{file_stamp(str(path))} {time.time() // _NOTE_SECONDS}".encode()
            with suppress(OSError):
                is_known = path.with_suffix(_NOTE).read_bytes() == note
            self._note = b"" if is_known else note
        if not data or not (is_known or path.stem.endswith(xxh3_64_hexdigest(data))):
            raise DamagedError(path)
        self.note_checked()
        npy.read_magic(data)
        layout = npy.read_array_header_1_0(data)[2]
        record = np.frombuffer(data, layout, 1, data.tell())
        self.arrays: Arrays = {name: record[name][0] for name in layout.names or ()}

    @property
    def is_intact(self) -> bool:
        """To read a mapped file that was cut short would end the process."""
        return self._stamp() == self.stamp

    def note_checked(self) -> None:
        """Spare the next processes the reading of a large file, until it changes or the day ends."""
        if self._note and time.time() - self.stamp[1] / 1e9 > _FLUSH_SECONDS:
            note, self._note = self._note, b""
            private = partial(os.open, mode=0o600)
            with (
                suppress(OSError),
                open(self.path.with_suffix(_NOTE), "wb", opener=private) as file,
            ):
                file.write(note)

    def _stamp(self) -> tuple[int, int]:
        status = os.fstat(self._descriptor)
        return status.st_size, status.st_mtime_ns


def write_arrays(folder: Path, prefix: str, arrays: Arrays) -> Path:
    """The file appears whole or not at all. Of two with one prefix, the later sorts last."""
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    record = np.zeros(1, np.dtype(fields, align=True))
    for name, array in arrays.items():
        record[name][0] = array
    header = io.BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(record))
    parts, checksum = (header.getvalue(), record.view(np.uint8).data), xxh3_64()
    for part in parts:
        checksum.update(part)
    # It holds words from private code.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{prefix}-{time.time_ns():016x}-{checksum.hexdigest()}.npy"
    with drafted(path) as draft, draft.open("wb") as file:
        draft.chmod(0o600)
        file.writelines(parts)
    return path


def open_arrays(path: Path) -> ArrayFile | None:
    """None if it is gone or unreadable. A damaged file is deleted."""
    try:
        return ArrayFile(path)
    except DamagedError:
        delete([path])
    except OSError:
        pass
    return None


def delete(paths: Iterable[Path]) -> None:
    # On Windows, another program may hold one. The next clean-up tries again.
    for path in paths:
        with suppress(OSError):
            unlink_shared(path)
            path.with_suffix(_NOTE).unlink()
