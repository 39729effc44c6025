"""The thread that makes the catalog and the stores match the files. All changes take this path."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from findfn.base.pool import Crash, Pool
from findfn.index.building.jobs import Job, Outcome, run_jobs
from findfn.index.files.watcher import Watcher
from findfn.index.indexing.backlog import Backlog
from findfn.index.indexing.inbox import Inbox, News
from findfn.index.indexing.scanner import Differences, Scanner
from findfn.index.settings import Settings
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.record import Record
from findfn.index.storage.snapshots import Snapshots
from findfn.index.storage.store import Store
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import origin_of_path

_log = logging.getLogger(__name__)

_LOAD_FILES = 1500
_REST_SECONDS = 5
# With this many units a snapshot takes longer than a shutdown waits, so it is part of the crawl.
_SLOW_TO_SAVE = 100_000


class Indexer:
    def __init__(
        self,
        stores: Mapping[Path, Store],
        settings: Settings,
        version: str,
        inbox: Inbox,
        catalog: Catalog,
        graph: Graph | None,
        watcher: Watcher | None,
        pool: Pool,
    ) -> None:
        self.embedded = self.scans = 0
        # Files whose known changes are not yet in the catalog.
        self.unfinished: set[str] = set()
        self._stores, self._inbox = stores, inbox
        self._work = partial(run_jobs, settings.model, version)
        self._catalog, self._graph, self._watcher = catalog, graph, watcher
        self._scanner = Scanner(stores, settings)
        self._snapshots = Snapshots(catalog, next(iter(stores.values()), None), inbox.wake)
        self._pool = pool
        self._queue = Backlog(inbox.is_urgent)
        self._running: dict[Future[list[Outcome | Crash]], tuple[list[Job], float]] = {}

    def run(self) -> None:
        """Returns when the inbox closes."""
        with closing(self._snapshots), closing(self._pool):
            self._start()
            while not self._inbox.closed:
                news = self._inbox.take()
                if news.changed or news.suspected:
                    self._apply(self._scan(news), news.changed)
                self._catalog.wait_for_readers()
                self._collect()
                self._submit()
                if not (has_jobs := bool(self._running or self._queue)):
                    self._snapshots.save_if_due()
                is_saving = self._snapshots.is_writing and self.embedded > _SLOW_TO_SAVE
                self._inbox.publish(self.unfinished, is_saving=is_saving)
                if has_jobs or is_saving:
                    self._inbox.sleep(None)
                elif self._graph is not None and self._graph.work():
                    self._inbox.give_way()
                else:
                    self._inbox.publish(self.unfinished, graph_is_full=True)
                    if not self._inbox.sleep(_REST_SECONDS):
                        self._pool.rest(self._work)
                        self._inbox.sleep(None)

    def _start(self) -> None:
        started = time.time()
        self._pool.prepare(self._work)
        with self._snapshots.restoring(self._scanner.seen):
            found = self._scan(News({str(root) for root in self._stores}, set(), {}))
        files = self._catalog.files
        self._apply(replace(found, changed=[job for job in found.changed if job.file not in files]))
        self._submit()
        for store in self._stores.values():
            if removed := store.paths() - {job.path for job in found.changed if job.store is store}:
                store.update(removed=removed)
        if self._watcher:
            self._watcher.start([*self._scanner.seen, *found.consulted], started)

    def _scan(self, news: News) -> Differences:
        work_before = time.thread_time()
        differences = self._scanner.scan(news)
        self.scans += 1
        if self._watcher:
            self._watcher.follow(self._scanner.folders, time.thread_time() - work_before)
        return differences

    def _apply(self, differences: Differences, announced: Collection[str] = ()) -> None:
        for file, text in differences.saved_buffers.items():
            self._inbox.forget_buffer(file, text)
        for job in differences.removed:
            self._queue.discard(job.file)
            self.unfinished.discard(job.file)
        self.unfinished.update(job.file for job in differences.changed)
        doubtful = differences.doubtful
        self.unfinished.update(job.file for job in doubtful if job.file in announced)
        if differences.changed or differences.removed:
            self._inbox.mark_busy()
        self._remove(differences.removed)

        jobs = []
        for start in range(0, len(differences.changed), _LOAD_FILES):
            jobs += self._without_workers(differences.changed[start : start + _LOAD_FILES])
        # Product code first, so that partial results are the useful ones.
        jobs.sort(key=lambda job: bool(origin_of_path(job.path)))
        self._queue.add(jobs + doubtful)

    def _remove(self, jobs: Sequence[Job]) -> None:
        if jobs:
            self._catalog.update({}, removed=[job.file for job in jobs])
        # A file that is only ignored keeps its record until the next start, as rules often change back.
        for store, group in _by_store(
            [job for job in jobs if not os.path.exists(job.file)]
        ).items():
            store.update(removed=[job.path for job in group])

    def _without_workers(self, jobs: Sequence[Job]) -> list[Job]:
        """Take what the store already has. Returns the jobs that are left."""
        ready = {
            job.file: Record(job.path, job.stamp, skipped=job.skipped)
            for job in jobs
            if job.skipped
        }
        for store, group in _by_store(jobs).items():
            records = store.records([job.path for job in group])
            for job in group:
                if (record := records.get(job.path)) and record.stamp == job.stamp:
                    ready.setdefault(job.file, record)
        if ready:
            self._update(ready)
        for file in ready:
            self._queue.discard(file)
            self.unfinished.discard(file)
        return [job for job in jobs if job.file not in ready]

    def _update(self, records: Mapping[str, Record], is_buffer: bool = False) -> None:
        self._snapshots.note(records)
        self._catalog.update(records, (), is_buffer)

    def _submit(self) -> None:
        # One batch waits behind the running ones, so that no worker idles between two.
        while self._queue and len(self._running) <= self._pool.size:
            busy = {job.file for jobs, _ in self._running.values() for job in jobs}
            if not (batch := self._queue.take(busy)):
                break
            jobs = [job._replace(known=self._catalog.vectors_of(job.file)) for job in batch]
            future = self._pool.submit(self._work, jobs)
            self._running[future] = batch, time.monotonic()
            future.add_done_callback(lambda _: self._inbox.wake())

    def _collect(self) -> None:
        records: dict[str, Record] = {}
        current = []
        for future in [future for future in self._running if future.done()]:
            jobs, submitted = self._running.pop(future)
            self._queue.learn(jobs, time.monotonic() - submitted)
            for job, outcome in zip(jobs, future.result(), strict=True):
                if isinstance(outcome, Crash):
                    _log.warning("%s: %s", job.file, outcome.reason)
                    outcome = Outcome(Record(job.path, job.stamp, skipped=outcome.reason))
                self.embedded += outcome.embedded
                records[job.file] = outcome.record
                # An outdated result still lends its vectors to the job queued behind it.
                if job.file in self._queue or self._scanner.seen.get(job.file) == job:
                    current.append(job)
        for is_buffer in (False, True):
            if jobs := [job for job in current if (job.text is not None) == is_buffer]:
                self._update({job.file: records[job.file] for job in jobs}, is_buffer)
        for store, group in _by_store([job for job in current if job.text is None]).items():
            store.update([records[job.file] for job in group])
        self.unfinished.difference_update(
            job.file for job in current if job.file not in self._queue
        )


def _by_store(jobs: Collection[Job]) -> dict[Store, list[Job]]:
    groups = defaultdict(list)
    for job in jobs:
        if job.store:
            groups[job.store].append(job)
    return groups
