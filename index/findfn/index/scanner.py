"""Compare dirty paths with what was last seen there."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from findfn.index.inbox import News
from findfn.index.jobs import Job
from findfn.index.settings import Settings
from findfn.index.store import Store
from findfn.index.walk import RULE_FILES, Listing, Stamp, is_shut_out, is_within, walk
from findfn.parsing.languages import detect


@dataclass
class Differences:
    # Files with a new stamp, and files that were named as dirty though their stamp is the same.
    changed: list[Job] = field(default_factory=list)
    doubtful: list[Job] = field(default_factory=list)
    removed: list[Job] = field(default_factory=list)
    saved_buffers: dict[str, str] = field(default_factory=dict)
    consulted: list[str] = field(default_factory=list)


class Scanner:
    """A file under several roots belongs to the innermost."""

    def __init__(self, stores: Mapping[Path, Store], settings: Settings) -> None:
        self.seen: dict[str, Job] = {}
        self.folders: set[str] = set()
        self._stores = stores
        self._roots = sorted(stores, key=lambda root: -len(root.parts))
        self._settings = settings
        self._shut_out: set[str] = set()
        self._buffer_versions = count()

    def scan(self, news: News) -> Differences:
        named = news.changed | news.suspected
        dirty = named | {os.path.dirname(p) for p in named if os.path.basename(p) in RULE_FILES}
        shut_out = {str(root) for root in self._roots if is_shut_out(root)}
        dirty |= shut_out ^ self._shut_out
        self._shut_out = shut_out
        if dirty.isdisjoint(self.folders):
            before = [path for path in dirty if path in self.seen]
        else:
            before = [file for file in self.seen if is_within(file, dirty)]
            self.folders = {folder for folder in self.folders if not is_within(folder, dirty)}

        differences = Differences()
        found: dict[str, Job] = {}
        for root in self._roots:
            listing = self._list(root, dirty)
            self.folders |= listing.folders
            differences.consulted += listing.consulted
            found |= self._jobs(root, listing.files)
            for path, unread in self._jobs(root, dict.fromkeys(listing.skipped, (0,))).items():
                found[path] = unread._replace(skipped=listing.skipped[path])
        for file, text in news.buffers.items():
            if not is_within(file, dirty):
                continue
            if file in found and _matches_disk(file, text):
                differences.saved_buffers[file] = text
            elif job := found.get(file) or self._new_buffer(file, text):
                last = self.seen.get(file)
                stamp = (len(text), next(self._buffer_versions))
                found[file] = (
                    last if last and last.text == text else job._replace(stamp=stamp, text=text)
                )

        differences.removed = [self.seen.pop(file) for file in before if file not in found]
        for file, job in found.items():
            if job.stamp[0] > self._settings.max_file_size:
                job = found[file] = job._replace(skipped="too large")
            if self.seen.get(file) != job:
                differences.changed.append(job)
            elif file in named and job.text is None and not job.skipped:
                differences.doubtful.append(job)
        self.seen |= found
        return differences

    def _list(self, root: Path, dirty: Collection[str]) -> Listing:
        only: set[str] | None = {path for path in dirty if is_within(path, [str(root)])}
        if is_within(str(root), dirty):
            only = None
        elif not only:
            return Listing()
        return walk(root, only, self._roots, self._settings.exclude)

    def _jobs(self, root: Path, stamps: Mapping[str, Stamp]) -> dict[str, Job]:
        start, store = len(os.path.join(root, "")), self._stores.get(root)
        return {
            file: Job(file, file[start:].replace(os.sep, "/"), stamp, store)
            for file, stamp in stamps.items()
        }

    def _new_buffer(self, file: str, text: str) -> Job | None:
        """A buffer that the walk did not find: never saved, or open without any folder."""
        path = Path(file)
        if not detect(path, text):
            return None
        if not self._roots:
            return self._jobs(path.parent, {file: ()})[file]
        if os.path.lexists(file) or str(path.parent) not in self.folders:
            return None
        return self._jobs(next(filter(path.is_relative_to, self._roots)), {file: ()})[file]


def _matches_disk(file: str, text: str) -> bool:
    # Imported here to keep the decoder out of start-up.
    from findfn.parsing.source import decode, normalise

    with suppress(OSError):
        if os.path.getsize(file) <= 4 * len(text) + 8:
            return normalise(decode(Path(file).read_bytes())).rstrip() == normalise(text).rstrip()
    return False
