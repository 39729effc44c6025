"""One library's files here, and what its store has of them.

Every project with that version shares the store. So a file's stamp has nothing that differs between
two installs: it is the size, the listing's mark and the library's key.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from findfn.base.paths import real_path
from findfn.index.building.jobs import Job
from findfn.index.libraries import contents
from findfn.index.library import Home, Library
from findfn.index.storage.cache import library_store
from findfn.index.storage.merging import worth_merging
from findfn.index.storage.segment import Segment
from findfn.index.storage.store import delete_segments
from findfn.index.storage.view import Mask, Part
from findfn.parsing.origin import Origin, origin_of_path

_BATCH_BYTES = 300_000


def identity_of(library: Library) -> Path:
    """What names its store. Two working copies of one version may hold anything."""
    return Path(library.ecosystem, str(library.place) * library.is_editable, library.label)


def sources_folder(library: Library, version: str) -> Path:
    """Where its files are opened. An archive's members are copied to the cache as they are found."""
    if not contents.is_archive(library):
        return library.place
    return Path(real_path(library_store(identity_of(library), version).folder)) / "sources"


def part_of(segment: Segment, live: Mask, homes: Mapping[int, Home]) -> Part:
    segment.homes = homes
    flags = [_flags(homes[each.stamp[-1]].library, each.path) for each in segment.versions]
    kept, added = np.array(flags, np.uint8).reshape(-1, 2).repeat(np.diff(segment.row_starts), 0).T
    part = Part.of(segment, live, np.zeros_like(live))
    return part._replace(origin=part.origin & kept | added)


def _flags(library: Library, path: str) -> tuple[int, int]:
    """Which of a file's origins hold in a library, and which it gains."""
    added = Origin.LIBRARY.value | Origin.INTERNAL.value * contents.is_internal(library, path)
    if library.ecosystem == "folder":
        return 0xFF, added
    # A build's output is the library, and its listing has no tests: `numpy/testing` is API.
    return 0xFF ^ Origin.GENERATED.value ^ (origin_of_path(path).value & Origin.TEST.value), added


class Installed:
    def __init__(
        self,
        library: Library,
        roots: Sequence[Path],
        version: str,
        max_file_size: int,
        marks: Mapping[str, int],
    ) -> None:
        """`marks` replace the listing's, by path. Raises SkippedFileError."""
        self.library, self.identity = library, identity_of(library)
        self.store = library_store(self.identity, version)
        self.key = xxh3_64_intdigest(os.fsencode(self.identity))
        self.home = Home(library, os.path.join(sources_folder(library, version), ""))
        # A folder of sibling projects holds this one too.
        inside = (root for root in roots if root.is_relative_to(library.place))
        own = tuple(
            f"{root.relative_to(library.place).as_posix()}/".removeprefix("./") for root in inside
        )
        self.stamps = {
            path: (size, marks.get(path, mark), self.key)
            for path, (size, mark) in sorted(contents.list_files(library).items())
            if size <= max_file_size and not path.startswith(own)
        }

    @cached_property
    def size(self) -> int:
        return sum(stamp[0] for stamp in self.stamps.values())

    def live(self) -> list[tuple[Segment, Mask]]:
        """The stored segments, each with the files of it that are current. One copy of each is."""
        wanted, marked = dict(self.stamps), []
        for segment in reversed(self.store.segments()):
            live = [
                wanted.get(each.path) == each.stamp and bool(wanted.pop(each.path))
                for each in segment.versions
            ]
            marked.append((segment, np.array(live, bool)))
        return marked

    def parts(self) -> list[Part]:
        homes = {self.key: self.home}
        return [part_of(segment, live, homes) for segment, live in self.live() if live.any()]

    def missing(self) -> list[str]:
        stored = {(v.path, v.stamp) for each in self.store.segments() for v in each.versions}
        return [path for path, stamp in self.stamps.items() if (path, stamp) not in stored]

    def batches(self, paths: Sequence[str]) -> Iterator[list[str]]:
        batch, size = [], 0
        # Public files first, so that partial results are the useful ones.
        for path in sorted(paths, key=lambda path: contents.is_internal(self.library, path)):
            batch.append(path)
            if (size := size + self.stamps[path][0]) >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def jobs(self, paths: Sequence[str]) -> list[Job]:
        """For those that can be read."""
        return [
            Job(self.home.base + path, path, self.stamps[path], data=data)
            for path, data in zip(paths, contents.read_files(self.library, paths), strict=True)
            if data is not None
        ]

    def tidy(self, tolerated: int) -> None:
        """Merge its segments, until at most `tolerated` small ones are left."""
        while True:
            own = {segment: live for segment, live in self.live() if self._is_ours(segment)}
            group = worth_merging(list(own), tolerated) or [s for s in own if not own[s].all()][:1]
            if not group:
                return
            if any(own[segment].any() for segment in group):
                self.store.add(Segment.merge([(segment, own[segment]) for segment in group]))
            delete_segments(group)
            self.store.refresh()
            # What cannot be deleted would be merged for ever.
            if not set(group).isdisjoint(self.store.segments()):
                return

    def _is_ours(self, segment: Segment) -> bool:
        """Another project may have patched this release, and needs its own copies."""
        return self.library.is_editable or all(
            self.stamps.get(version.path) == version.stamp for version in segment.versions
        )
