"""The jobs that wait for a worker, and how they are cut into batches."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable

from findfn.index.building.jobs import Job

# Large batches cost less for each unit, but a save waits behind them.
_BATCH_SECONDS = 0.8
_LEAST_BYTES, _MOST_BYTES = 20_000, 800_000
_MOST_FILES = 320
# Small batches share out the last of the work.
_BYTES_FOR_EACH_WAITING_FILE = 1000


class Backlog:
    def __init__(self, is_urgent: Callable[[str], bool]) -> None:
        self._is_urgent = is_urgent
        self._jobs: OrderedDict[str, Job] = OrderedDict()
        self._batch_bytes = _LEAST_BYTES

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, file: str) -> bool:
        return file in self._jobs

    def add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._jobs[job.file] = job
            if self._is_urgent(job.file):
                self._jobs.move_to_end(job.file, last=False)

    def discard(self, files: Iterable[str]) -> None:
        for file in files:
            self._jobs.pop(file, None)

    def take(self, busy: Collection[str]) -> list[Job]:
        """A `busy` file waits its turn, or its new units would be embedded twice."""
        batch: list[Job] = []
        room = min(self._batch_bytes, _LEAST_BYTES + _BYTES_FOR_EACH_WAITING_FILE * len(self))
        for file, job in self._jobs.items():
            ends_urgent = batch and self._is_urgent(batch[0].file) > self._is_urgent(file)
            if ends_urgent or room < 0 or len(batch) == _MOST_FILES:
                break
            if file not in busy:
                batch.append(job)
                room -= job.stamp[0]
        for job in batch:
            del self._jobs[job.file]
        return batch

    def learn(self, batch: Iterable[Job], seconds: float) -> None:
        """Size batches by how long this one took, as some models are a thousand times slower."""
        size = sum(job.stamp[0] for job in batch) * _BATCH_SECONDS / max(seconds, 1e-3)
        self._batch_bytes = min(max(int(size), _LEAST_BYTES), _MOST_BYTES)
