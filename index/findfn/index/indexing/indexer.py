"""The thread that makes the catalog and the stores match the files. All changes take this path."""

import logging
import math
import time
from collections.abc import Collection, Set
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import NamedTuple

from findfn.base.memory import release_memory
from findfn.base.pool import Crash, Pool
from findfn.index.building.entry import run_jobs
from findfn.index.building.jobs import Job, Outcome, Recipe
from findfn.index.files.polling import can_read
from findfn.index.files.watcher import Watcher
from findfn.index.indexing.backlog import Backlog
from findfn.index.indexing.claims import Claims
from findfn.index.indexing.housekeeper import Housekeeper
from findfn.index.indexing.inbox import Inbox, News
from findfn.index.indexing.scanner import Differences, Scanner
from findfn.index.storage.cache import trim_cache
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.segment import Copy, FileVersion, Segment
from findfn.index.storage.store import Store
from findfn.index.storage.tables import rows_of
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import origin_of_path

_log = logging.getLogger(__name__)

# After so long without work, one worker is left ready for a save. A warm start begins with none.
_REST_SECONDS, _WARMING_SECONDS = 5, 1
_TIDY_SECONDS = 20
# Measuring the whole cache is too slow for each save.
_UNITS_BETWEEN_TRIMS = 1000
# How often to look whether another process is done with the files that it claimed.
_POLL_SECONDS = 0.05


class _Batch(NamedTuple):
    jobs: list[Job]
    submitted: float


class Indexer:
    """With a `graph` it also does the work that nobody waits for: it fills that, and tidies."""

    def __init__(
        self,
        stores: Collection[Store],
        scanner: Scanner,
        recipe: Recipe,
        pool: Pool,
        inbox: Inbox,
        catalog: Catalog,
        graph: Graph | None,
        watcher: Watcher | None,
    ) -> None:
        self.embedded = self.scans = 0
        # Files whose known changes are not yet in the catalog.
        self.unfinished: set[str] = set()
        # When each was announced. One that is rewritten without pause is never finished. The clock
        # is `perf_counter`, as on Windows `monotonic` may stand still for 16 ms.
        self._awaited: dict[str, float] = {}
        self._stores = {store.base: store for store in stores}
        self._trim_at = _UNITS_BETWEEN_TRIMS * any(store.segments() for store in stores)
        self._scanner, self._recipe, self._pool, self._inbox = scanner, recipe, pool, inbox
        self._catalog, self._graph, self._watcher = catalog, graph, watcher
        self._queue = Backlog(inbox.is_urgent)
        self._running: dict[Future[list[Outcome | Crash]], _Batch] = {}
        self._claims = Claims([store.folder for store in stores])
        delay = math.inf if graph is None else _TIDY_SECONDS if watcher else 0
        self._housekeeper = Housekeeper(stores, catalog, scanner.is_outdated, delay, inbox.wake)

    def run(self) -> None:
        """Returns when the inbox closes."""
        with closing(self._housekeeper), closing(self._claims), closing(self._pool):
            self._start()
            while not self._inbox.closed:
                news = self._inbox.take()
                if news.changed or news.suspected:
                    self._apply(self._scan(news), news.changed)
                self._inbox.wait_for_searches()
                self._collect()
                self._submit()
                self._inbox.publish(bool(self.unfinished), self._awaited)
                self._wait_or_work()

    def _wait_or_work(self) -> None:
        housekeeper, has_jobs = self._housekeeper, bool(self._running or self._queue)
        if housekeeper.finish_merge() or (not has_jobs and housekeeper.seconds_to_wait == 0):
            self._refresh()
        is_merging = housekeeper.work(is_idle=not has_jobs)
        if has_jobs or is_merging:
            is_held_up = self._queue and len(self._running) <= self._pool.size
            self._inbox.sleep(_POLL_SECONDS if is_held_up else None)
        elif self._graph is not None and self._graph.work():
            self._inbox.give_way()
        else:
            self._inbox.publish(bool(self.unfinished), self._awaited, graph_is_full=True)
            if not self._inbox.sleep(_REST_SECONDS if self._pool.is_running else _WARMING_SECONDS):
                self._pool.rest(partial(run_jobs, self._recipe))
                release_memory()
                self._inbox.sleep(housekeeper.seconds_to_wait)

    def _start(self) -> None:
        self._pool.prepare(partial(run_jobs, self._recipe))
        found = self._scan(self._scanner.everything())
        self._apply(found)
        _log.info(
            "found %d files, %d of them to read", len(self._scanner.seen), len(self.unfinished)
        )
        self._catalog.presumed = None
        self._inbox.mark_scanned()
        self._submit()
        if self._watcher:
            files = [*self._scanner.seen, *found.consulted]
            self._watcher.start(files, self._scanner.began, self._catalog.unreadable)

    def _scan(self, news: News) -> Differences:
        started = time.perf_counter()
        differences = self._scanner.scan(news)
        _log.debug(
            "scanned in %.0f ms: %d files new or changed, %d gone",
            1000 * (time.perf_counter() - started),
            len(differences.changed),
            len(differences.removed),
        )
        self.scans += 1
        if self._watcher:
            self._watcher.follow(self._scanner.watchlist, time.perf_counter() - started)
        return differences

    def _apply(self, differences: Differences, announced: Collection[str] = ()) -> None:
        for file, text in differences.saved_buffers.items():
            self._inbox.forget_buffer(file, text)
        changed, doubtful = differences.changed, differences.doubtful
        if changed or differences.removed:
            self._inbox.mark_busy()
            self._housekeeper.note_change()
        removed = [job.file for job in differences.removed]
        unread = {job.file: job.skipped for job in changed if job.skipped}
        self._catalog.update({}, removed, unread)
        stored = self._adopt({job.file for job in changed if not job.skipped})
        self._finish([*removed, *unread, *stored])
        jobs = [job for job in changed if not job.skipped and job.file not in stored]
        # Product code first, so that partial results are the useful ones.
        jobs.sort(key=lambda job: bool(origin_of_path(job.path)))
        self._queue.add(jobs + doubtful)
        self.unfinished.update(job.file for job in jobs)
        self.unfinished.update(job.file for job in doubtful if job.file in announced)
        self._awaited |= dict.fromkeys(self.unfinished.intersection(announced), time.perf_counter())

    def _finish(self, files: Collection[str]) -> None:
        if not (self._queue or self.unfinished or self._awaited):
            return
        self._queue.discard(files)
        self.unfinished.difference_update(files)
        for file in self._awaited.keys() & files:
            del self._awaited[file]

    def _adopt(self, files: Set[str]) -> dict[str, Copy]:
        """Search the stored copies of those files that have a current one."""
        seen = self._scanner.seen

        def is_current(file: str, version: FileVersion) -> bool:
            # A file that was locked has the same stamp once it is free.
            is_freed = version.skipped == "unreadable" and can_read(file)
            return (
                (job := seen.get(file)) is not None and job.is_answered_by(version) and not is_freed
            )

        copies: dict[str, Copy] = {}
        for store in self._stores.values():
            copies |= store.newest_copies(files, is_current)
        self._catalog.update(copies)
        return copies

    def _refresh(self) -> None:
        """Take up what other processes and our own merges have written."""
        new = [segment for store in self._stores.values() for segment in store.refresh()]
        files = {file for segment in new for file in segment.files}
        # A file that is only in doubt has a copy with its stamp already, and is read all the same.
        waiting = {file for file in files & self.unfinished if not self._current_digest(file)}
        self._finish(self._adopt(files).keys() & waiting)

    def _current_digest(self, file: str) -> bytes:
        copy, job = self._catalog.copy_of(file), self._scanner.seen.get(file)
        return copy.version.digest if copy and job and job.is_answered_by(copy.version) else b""

    def _submit(self) -> None:
        busy = {job.file for batch in self._running.values() for job in batch.jobs}
        stores = self._stores.values()
        # One batch waits behind the running ones, so that no worker idles between two.
        while self._queue and len(self._running) <= self._pool.size:
            # In this order, a file that another process has just finished shows in one of the two.
            claimed = self._claims.of_others()
            self._refresh()
            # That took long enough for another process to claim the next files, or to renew its list.
            claimed |= self._claims.of_others()
            claimed = {file for file in claimed if not self._inbox.is_urgent(file)}
            if not (jobs := self._queue.take(busy | claimed)):
                break
            busy.update(job.file for job in jobs)
            self._claims.hold(set(busy))
            recipe = self._recipe.drawing_on(s for each in stores for s in each.segments())
            future = self._pool.submit(partial(run_jobs, recipe), list(map(self._with_past, jobs)))
            self._running[future] = _Batch(jobs, time.perf_counter())
            future.add_done_callback(lambda _: self._inbox.wake())
        self._claims.hold(busy)

    def _with_past(self, job: Job) -> Job:
        copy = self._catalog.copy_of(job.file)
        if not copy:
            return job
        vectors = rows_of(copy.segment.vectors, copy.rows) if not copy.segment.source else None
        return job._replace(digest=self._current_digest(job.file), known=vectors)

    def _collect(self) -> None:
        for future in [future for future in self._running if future.done()]:
            jobs, submitted = self._running.pop(future)
            self._queue.learn(jobs, seconds := time.perf_counter() - submitted)
            _log.debug("read %d files in %.0f ms", len(jobs), 1000 * seconds)
            kept: dict[Segment, Segment] = {}
            copies, done = {}, []
            for job, outcome in zip(jobs, future.result(), strict=True):
                if isinstance(outcome, Crash):
                    _log.warning("%s: %s", job.file, outcome.reason)
                    outcome = Outcome.of_crash(job, outcome.reason, self._recipe.dimension)
                self.embedded += outcome.embedded
                segment = outcome.segment
                if segment is not None and segment not in kept:
                    is_saved = job.text is None
                    kept[segment] = self._stores[job.base].add(segment) if is_saved else segment
                is_latest = self._scanner.seen.get(job.file) == job
                # An outdated result still lends its vectors to the job queued behind it.
                if segment is not None and (is_latest or job.file in self._queue):
                    copies[job.file] = Copy(kept[segment], segment.files[job.file])
                if is_latest and job.file not in self._queue:
                    done.append(job.file)
                elif self._awaited.get(job.file, math.inf) <= submitted:
                    del self._awaited[job.file]
            self._catalog.update(copies)
            self._finish(done)
            if kept:
                self._housekeeper.note_change()
            if kept and not self.unfinished:
                _log.info("all files are read, with %d units embedded so far", self.embedded)
                if self.embedded >= self._trim_at:
                    self._trim_at = self.embedded + _UNITS_BETWEEN_TRIMS
                    trim_cache([store.folder for store in self._stores.values()])
