"""The work that the indexer hands to a worker process, and what comes back."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from findfn.index.storage.segment import FileVersion, Segment
from findfn.index.storage.vectors import Vectors


class Recipe(NamedTuple):
    """What the jobs of a batch share."""

    model: Path
    dimension: int
    version: str
    # Checked segments to take known vectors from, each with its stamp.
    segments: Mapping[Path, tuple[int, int]] = {}

    def drawing_on(self, segments: Iterable[Segment]) -> Self:
        return self._replace(segments={s.source.path: s.source.stamp for s in segments if s.source})


class Job(NamedTuple):
    file: str
    # The end of `file`: from the top of its repository, or else from its root.
    path: str
    stamp: tuple[int, ...]
    # Why the file need not be read at all.
    skipped: str = ""
    # An unsaved buffer's text, read in place of the file.
    text: str | None = None
    # Of the indexed version, if that has this stamp.
    digest: bytes = b""
    # The vectors of the file's last version, if no store has them.
    known: Vectors | None = None
    # The file's bytes, if they were read already, as from an archive.
    data: bytes | None = None

    @property
    def base(self) -> str:
        return self.file[: -len(self.path)]

    def is_answered_by(self, version: FileVersion) -> bool:
        return self.stamp == version.stamp and self.path == version.path

    def version(self, digest: bytes = b"", skipped: str = "", language: str = "") -> FileVersion:
        return FileVersion(self.path, self.stamp, digest, time.time_ns(), skipped, language)


class Outcome(NamedTuple):
    # It holds this file, and others of the batch. None if the file is as it was.
    segment: Segment | None
    embedded: int = 0

    @classmethod
    def of_crash(cls, job: Job, reason: str, dimension: int) -> Self:
        versions = [job.version(skipped=reason)]
        return cls(Segment.without_units(job.base, versions, Vectors.none(dimension)))
