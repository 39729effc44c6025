"""Compare dirty paths with what was last seen there."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from findfn.index.building.jobs import Job
from findfn.index.files.ahead import walked_ahead
from findfn.index.files.stamps import Stamps, stamp_at
from findfn.index.files.walk import RULE_FILES, Listing, Tree, is_within
from findfn.index.files.watcher import Watchlist
from findfn.index.indexing.inbox import News
from findfn.index.settings import Settings
from findfn.index.storage.segment import FileVersion
from findfn.parsing.formats.file_types import reason_to_skip

_UNTITLED = "untitled:"
_MOST_QUIET = 10_000
# The stamp of a file that is skipped unopened. It is constant, so writes to one change nothing.
_UNREAD = (0,)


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

    def __init__(
        self, tops: Mapping[Path, Path], settings: Settings, pause: Callable[[], None]
    ) -> None:
        """`tops` has the folder that each root's paths start at. A walk may `pause` at any folder."""
        self.seen: dict[str, Job] = {}
        self.watchlist = Watchlist()
        # When the first walk did.
        self.began = 0.0
        self._tops, self._pause = tops, pause
        self._settings = {root: settings.of(root) for root in tops}
        self._max_file_size = settings.max_file_size
        self._buffer_versions = count()
        self._listed_ahead: dict[Path, Listing] = {}

    @cached_property
    def _trees(self) -> dict[Path, Tree]:
        # Made at the first scan, as they wait for git.
        excludes = {root: own.exclude for root, own in self._settings.items()}
        self.began, ahead = walked_ahead(excludes)
        self._listed_ahead = {root: listing for root, (_, listing) in ahead.items()}
        return {
            root: ahead[root][0] if root in ahead else Tree(root, self._tops, exclude)
            for root, exclude in excludes.items()
        }

    def everything(self) -> News:
        return News(set(map(str, self._tops)), set(), {})

    def is_outdated(self, file: str, version: FileVersion) -> bool:
        """Whether no process wants this version of a file. Only one with a root above it can tell."""
        if not is_within(file, list(map(str, self._tops))):
            return False
        # Another process may not exclude it, but ignore rules are the same for all.
        is_ignored = file not in self.seen and not any(s.exclude for s in self._settings.values())
        return is_ignored or stamp_at(file) != version.stamp

    def scan(self, news: News) -> Differences:
        named = news.changed | news.suspected
        dirty = self._widen(named)
        before = self._forget(dirty, named)
        buffers = {file: text for file, text in news.buffers.items() if is_within(file, dirty)}

        differences = Differences()
        found = {job.file: job for job in self._rootless(buffers)}
        max_sizes = dict.fromkeys(found, self._max_file_size)
        sources = Stamps()
        for root, tree in self._trees.items():
            listing = self._list(root, dirty, buffers)
            differences.consulted += listing.consulted
            jobs = self._jobs(root, listing)
            found |= jobs
            max_sizes |= dict.fromkeys(jobs, self._settings[root].max_file_size)
            sources.update(tree.scopes.sources)
        self.watchlist.sources = sources
        for file, text in buffers.items():
            if not (job := found.get(file)) or job.skipped:
                continue
            if job.stamp and job.stamp[0] <= max_sizes[file] and _matches_disk(file, text):
                differences.saved_buffers[file] = text
            elif (last := self.seen.get(file)) and last.text == text:
                found[file] = last
            else:
                stamp = (len(text), next(self._buffer_versions))
                found[file] = job._replace(stamp=stamp, text=text)

        differences.removed = [self.seen.pop(file) for file in before if file not in found]
        for file, job in found.items():
            if job.stamp[0] > max_sizes[file]:
                job = found[file] = job._replace(stamp=_UNREAD, skipped="too large")
            if self.seen.get(file) != job:
                differences.changed.append(job)
            elif file in named and job.text is None and not job.skipped:
                differences.doubtful.append(job)
        self.seen |= found
        return differences

    def _widen(self, named: set[str]) -> set[str]:
        """These paths, and all that changed rules bear on."""
        dirty = named | {os.path.dirname(p) for p in named if os.path.basename(p) in RULE_FILES}
        for tree in self._trees.values():
            dirty |= tree.scopes.refresh()
        return dirty | {root for root in map(str, self._trees) if is_within(root, dirty)}

    def _forget(self, dirty: set[str], named: set[str]) -> list[str]:
        """Take what is dirty off the watchlist. Returns the dirty files that were seen before."""
        watched = self.watchlist
        has_folders = not dirty.isdisjoint(watched.folders)
        if has_folders or dirty != named or len(watched.quiet) > _MOST_QUIET:
            watched.quiet = set()
        watched.quiet -= dirty
        if not has_folders:
            return [path for path in dirty if path in self.seen]
        watched.folders = {folder for folder in watched.folders if not is_within(folder, dirty)}
        return [file for file in self.seen if is_within(file, dirty)]

    def _list(self, root: Path, dirty: Collection[str], buffers: Collection[str]) -> Listing:
        only = None if str(root) in dirty else {p for p in dirty if is_within(p, [str(root)])}
        if only == set():
            return Listing()
        listing = self._listed_ahead.pop(root, None) or self._trees[root].walk(
            only, [f for f in buffers if not os.path.lexists(f)], self._pause
        )
        self.watchlist.folders |= listing.folders
        if only:
            unread = (path for path, reason in listing.skipped.items() if reason != "unreadable")
            self.watchlist.quiet |= {*listing.left_out, *unread}
        return listing

    def _jobs(self, root: Path, listing: Listing) -> dict[str, Job]:
        start = len(os.path.join(self._tops[root], ""))
        # Twice as fast as calling `Job`.
        rest = tuple(Job._field_defaults.values())
        jobs = {
            file: tuple.__new__(Job, (file, file[start:].replace(os.sep, "/"), stamp, *rest))
            for file, stamp in listing.files.items()
        }
        for file, reason in listing.skipped.items():
            jobs[file] = Job(file, file[start:].replace(os.sep, "/"), _UNREAD, reason)
        return jobs

    def _rootless(self, buffers: Collection[str]) -> Iterator[Job]:
        """The buffers that no walk comes to: untitled, or open without any folder."""
        for file in buffers:
            if file.startswith(_UNTITLED):
                if not reason_to_skip(path := file.removeprefix(_UNTITLED)):
                    yield Job(file, path, ())
            # The folder's name counts too, as in `.docker/config.json`.
            elif not self._trees and not reason_to_skip("/".join(Path(file).parts[1:][-2:])):
                yield Job(file, os.path.basename(file), ())


def _matches_disk(file: str, text: str) -> bool:
    # Imported here to keep the decoder out of start-up.
    from findfn.parsing.source import decode, normalise

    with suppress(OSError):
        if os.path.getsize(file) <= 4 * len(text) + 8:
            return normalise(decode(Path(file).read_bytes())).rstrip() == normalise(text).rstrip()
    return False
