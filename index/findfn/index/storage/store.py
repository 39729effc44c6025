"""The segments in one cache folder, which any number of processes share.

There is no manifest and no lock. For each file, the newest copy that has the file's stamp wins, so
processes need no agreement, and any of them may be killed or suspended.
"""

import os
import time
from collections.abc import Callable, Iterable, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.index.storage.array_file import ArrayFile, delete, open_arrays, write_arrays
from findfn.index.storage.segment import Copy, FileVersion, Segment

# A segment's name starts with what it holds: files, or only vectors that left their files.
FILES, EDITED, REPLACED = "files", "edited", "replaced"
_PAUSES = (0, 0.02, 0.1, 0.5)


class Store:
    """Any thread may `write`. The rest is for one thread."""

    def __init__(self, folder: Path, base: str) -> None:
        self.folder, self.base = folder, base
        self._segments: dict[str, Segment] = {}

    def segments(self, prefix: str = "") -> list[Segment]:
        """As of the last `refresh` or `add`, oldest first."""
        return [each for name, each in self._segments.items() if name.startswith(prefix)]

    def refresh(self) -> list[Segment]:
        """Follow what any process has added or deleted. Returns the segments that are new."""
        names = []
        with suppress(OSError):
            names = sorted(filter(_is_segment, os.listdir(self.folder)))
        known = {name: s for name, s in self._segments.items() if s.source and s.source.is_intact}
        paths = [self.folder / name for name in names if name not in known]
        # Checking a large cache takes a while, and lets go of the GIL.
        with ThreadPoolExecutor(2, "findfn-check") as threads:
            new = {
                source.path.name: segment
                for source in filter(None, threads.map(open_arrays, paths))
                # Its table of files is read while the next ones are checked.
                if (segment := Segment.load(self.base, source)).row_starts
            }
        known |= new
        self._segments = {name: known[name] for name in names if name in known}
        for segment in self._segments.values():
            if segment.source:
                segment.source.note_checked()
        return list(new.values())

    def close(self) -> None:
        """Let go of the segments, until the next `refresh`."""
        self._segments = {}

    def newest_copies(
        self,
        files: Set[str],
        is_wanted: Callable[[str, FileVersion], bool] = lambda file, version: True,
    ) -> dict[str, Copy]:
        found: dict[str, Copy] = {}
        for segment in self.segments(FILES):
            places, versions = segment.files, segment.versions
            fewer, more = sorted((places.keys(), files), key=len)
            for file in filter(more.__contains__, fewer):
                version = versions[place := places[file]]
                is_newer = file not in found or found[file].version.read_at <= version.read_at
                if is_newer and is_wanted(file, version):
                    found[file] = tuple.__new__(Copy, (segment, place))
        return found

    def add(self, segment: Segment) -> Segment:
        """Returns its stored form."""
        source = self.write(segment)
        self._segments[source.path.name] = stored = Segment.load(self.base, source)
        return stored

    def write(self, segment: Segment, prefix: str = FILES) -> ArrayFile:
        problem = None
        # The folder may be deleted or tidied at any moment, and a virus scanner may hold a draft.
        for pause in _PAUSES:
            time.sleep(pause)
            try:
                return ArrayFile(write_arrays(self.folder, prefix, segment.arrays()))
            except OSError as error:
                problem = error
        raise FindfnError(
            f"cannot write the index in {self.folder}: {problem}. Check that the folder is writable "
            "and the disk is not full, or set FINDFN_CACHE_DIR."
        )


def delete_segments(segments: Iterable[Segment]) -> None:
    delete(segment.source.path for segment in segments if segment.source)


def _is_segment(name: str) -> bool:
    return name.startswith((FILES, EDITED, REPLACED)) and name.endswith(".npy")
