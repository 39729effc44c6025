"""The thread that makes the catalog and the stores match the files. All changes take this path."""

import logging
import os
import time
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

from findfn.index.catalog import Catalog
from findfn.index.graph import Graph
from findfn.index.inbox import Inbox, News
from findfn.index.jobs import Job, Outcome, run_jobs
from findfn.index.pool import Crash, Pool
from findfn.index.record import Record
from findfn.index.scanner import Scanner
from findfn.index.settings import Settings
from findfn.index.store import Store
from findfn.index.watcher import Watcher
from findfn.parsing.origin import origin_of_path

_log = logging.getLogger(__name__)

_BATCH_BYTES = 250_000
_BATCH_FILES = 200
_LOAD_FILES = 4000
_REST_SECONDS = 5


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
    ) -> None:
        self.embedded = 0
        # Files whose known changes are not yet in the catalog.
        self.unfinished: set[str] = set()
        self._stores, self._inbox = stores, inbox
        self._work = partial(run_jobs, settings.model, version)
        self._catalog, self._graph, self._watcher = catalog, graph, watcher
        self._scanner = Scanner(stores, settings)
        self._pool = Pool(settings.workers)
        self._queue: OrderedDict[str, Job] = OrderedDict()
        self._running: dict[Future[list[Outcome | Crash]], list[Job]] = {}

    def run(self) -> None:
        """Returns when the inbox closes."""
        with closing(self._pool):
            self._scan(News({str(root) for root in self._stores}, set(), {}))
            for store in self._stores.values():
                seen = {job.path for job in self._scanner.seen.values() if job.store is store}
                store.update(removed=store.paths() - seen)
            while not self._inbox.closed:
                news = self._inbox.take()
                if news.changed or news.suspected:
                    self._scan(news)
                # A search has the interpreter to itself.
                with self._catalog.lock:
                    pass
                self._collect()
                self._submit()
                self._inbox.publish(self.unfinished, graph_is_full=False)
                if self._running or self._queue:
                    self._inbox.sleep(None)
                elif not (self._graph is not None and self._graph.work()):
                    self._inbox.publish(self.unfinished, graph_is_full=True)
                    if not self._inbox.sleep(_REST_SECONDS):
                        self._pool.rest()
                        self._inbox.sleep(None)

    def _scan(self, news: News) -> None:
        started, work_before = time.time(), time.thread_time()
        differences = self._scanner.scan(news)
        if self._watcher:
            files = chain((job.file for job in differences.changed), differences.consulted)
            self._watcher.follow(self._scanner.folders, time.thread_time() - work_before)
            self._watcher.start(files, started)
        for file, text in differences.saved_buffers.items():
            self._inbox.forget_buffer(file, text)
        for job in differences.removed:
            self._queue.pop(job.file, None)
            self.unfinished.discard(job.file)
        self.unfinished.update(job.file for job in differences.changed)
        doubtful = differences.doubtful
        self.unfinished.update(job.file for job in doubtful if job.file in news.changed)
        if differences.changed or differences.removed:
            self._inbox.mark_busy()
        self._remove(differences.removed)

        jobs = []
        for start in range(0, len(differences.changed), _LOAD_FILES):
            jobs += self._without_workers(differences.changed[start : start + _LOAD_FILES])
        # Product code first, so that partial results are the useful ones.
        jobs.sort(key=lambda job: bool(origin_of_path(job.path)))
        self._enqueue(jobs + doubtful)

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
            self._catalog.update(ready)
        for file in ready:
            self._queue.pop(file, None)
            self.unfinished.discard(file)
        return [job for job in jobs if job.file not in ready]

    def _enqueue(self, jobs: Collection[Job]) -> None:
        for job in jobs:
            self._queue[job.file] = job
            if self._inbox.is_urgent(job.file):
                self._queue.move_to_end(job.file, last=False)

    def _submit(self) -> None:
        # One batch waits behind the running ones, so that no worker idles between two.
        while len(self._running) <= self._pool.size and (batch := self._next_batch()):
            jobs = [job._replace(known=self._catalog.vectors_of(job.file)) for job in batch]
            future = self._pool.submit(self._work, jobs)
            self._running[future] = batch
            future.add_done_callback(lambda _: self._inbox.wake())

    def _next_batch(self) -> list[Job]:
        # A file that is being read waits its turn, or its new methods would be embedded twice.
        busy = {job.file for jobs in self._running.values() for job in jobs}
        batch: list[Job] = []
        size = 0
        for file, job in self._queue.items():
            ends_urgent = batch and self._inbox.is_urgent(batch[0].file) > self._inbox.is_urgent(
                file
            )
            if ends_urgent or size > _BATCH_BYTES or len(batch) == _BATCH_FILES:
                break
            if file not in busy:
                batch.append(job)
                size += job.stamp[0]
        for job in batch:
            del self._queue[job.file]
        return batch

    def _collect(self) -> None:
        finished = [(self._running.pop(f), f.result()) for f in list(self._running) if f.done()]
        records: dict[str, Record] = {}
        current = []
        for jobs, outcomes in finished:
            for job, outcome in zip(jobs, outcomes, strict=True):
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
                self._catalog.update({job.file: records[job.file] for job in jobs}, (), is_buffer)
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
