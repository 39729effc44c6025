"""Have workers index what a shelf lacks."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from findfn.base.pool import Crash, Pool
from findfn.index.building.entry import run_jobs
from findfn.index.building.jobs import Job, Outcome, Recipe
from findfn.index.libraries.installed import Installed
from findfn.index.libraries.shelves import Shelf
from findfn.index.storage.cache import note_identity
from findfn.index.storage.segment import Segment

_log = logging.getLogger(__name__)
_MOST_SMALL_SEGMENTS = 16
_SHOWN_EVERY_SECONDS = 1


class Step(NamedTuple):
    installed: Installed
    files: int
    embedded: int


class _Batch(NamedTuple):
    installed: Installed
    files: int
    jobs: list[Job]
    outcomes: Future[list[Outcome | Crash]]


def fill(shelf: Shelf, pool: Pool, recipe: Recipe) -> Iterator[Step]:
    """A step for each batch. Each is stored as it comes, so an interrupted run is not lost."""
    # Another process may have done some since the survey.
    shelf.open()
    shown = time.monotonic()
    for installed, files, jobs, outcomes in _batches(shelf, pool, recipe):
        embedded, segments = 0, dict[Segment | None, None]()
        for job, outcome in zip(jobs, outcomes.result(), strict=True):
            if isinstance(outcome, Crash):
                _log.warning("%s: %s", job.file, outcome.reason)
                outcome = Outcome.of_crash(job, outcome.reason, recipe.dimension)
            embedded += outcome.embedded
            segments[outcome.segment] = None
        for segment in segments:
            if segment is not None:
                installed.store.add(segment)
        if time.monotonic() > shown + _SHOWN_EVERY_SECONDS:
            installed.tidy(_MOST_SMALL_SEGMENTS)
            shelf.parts = [part for each in shelf.members for part in each.parts()]
            shown = time.monotonic()
        yield Step(installed, files, embedded)
    for installed in shelf.missing:
        installed.tidy(1)
    shelf.open()
    # What is left could not be read.
    shelf.missing = {}


def _batches(shelf: Shelf, pool: Pool, recipe: Recipe) -> Iterator[_Batch]:
    """One more than there are workers is under way, so that none idles between two."""
    running = deque[_Batch]()
    for installed, missing in shelf.missing.items():
        note_identity(installed.store, installed.identity)
        for paths in installed.batches(missing):
            jobs = installed.jobs(paths)
            work = partial(run_jobs, recipe.drawing_on(installed.store.segments()))
            running.append(_Batch(installed, len(paths), jobs, pool.submit(work, jobs)))
            if len(running) > pool.size:
                yield running.popleft()
    yield from running
