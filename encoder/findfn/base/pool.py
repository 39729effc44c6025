"""Worker processes in which a crash or a hang costs one file.

`multiprocessing` does not serve: its children import from the working directory, which is the
user's workspace, and one dead child breaks its whole pool.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from findfn.base import worker
from findfn.base.system import spawn_options, usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_ATTEMPTS = 3
_ITEMS_THAT_GROW = 200
# Ends that no parser brings on itself: these signals, or what `taskkill` leaves on Windows.
_KILLED = (
    {1}
    if sys.platform == "win32"
    else {
        -each
        for each in signal.Signals
        if each.name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM")
    }
)
# By the module that they preload.
_early: dict[str, list[subprocess.Popen[bytes]]] = {}


class Crash(NamedTuple):
    """Stands in for the result of an item that ended its worker."""

    reason: str


def default_size() -> int:
    return min(usable_cores(), 4)


def start_early(preload: str) -> None:
    """Start polite workers for the next such pool. They load their libraries as the caller loads its."""
    _early[preload] = [_spawn(preload, is_polite=True) for _ in range(min(2, default_size()))]


def _spawn(preload: str, is_polite: bool) -> subprocess.Popen[bytes]:
    # An interpreter that ignores Python's variables has workers that do.
    isolation = "-I" if sys.flags.isolated else "-P"
    return subprocess.Popen(
        [sys.executable, isolation, "-m", worker.__name__, preload, *[worker.POLITE] * is_polite],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Anywhere but the workspace, which an empty entry in PYTHONPATH would expose.
        cwd=Path(sys.executable).anchor,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        **spawn_options(is_polite),
    )


class Pool:
    def __init__(self, size: int, is_polite: bool = False, preload: str = "") -> None:
        """Polite workers run at low priority, for good. That suits work that nobody waits for.

        A worker imports the module `preload` as it starts.
        """
        self.size = size
        self._threads = ThreadPoolExecutor(size, "findfn-pool")
        early = _early.pop(preload, [])
        self._started_early = min(size, len(early))
        spawn = partial(_spawn, preload, is_polite)
        self._workers = [_Worker(spawn, early.pop() if early else None) for _ in range(size)]
        # Last in, first out: light work keeps to the one worker that is warm.
        self._free: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for each in reversed(self._workers):
            self._free.put(each)
        for process in early:
            _Worker(spawn, process).stop()

    @property
    def is_running(self) -> bool:
        """Whether any worker is."""
        return any(each.is_running for each in self._workers)

    def submit(
        self, function: Callable[[list[Item]], list[Result]], items: list[Item]
    ) -> Future[list[Result | Crash]]:
        """Run `function(items)`, which returns one result for each item, in a worker."""
        return self._threads.submit(self._run, function, items)

    def prepare(self, function: Callable[[list[Item]], list[Result]]) -> None:
        """Let the workers that already run load what `function` needs, by a call with no items."""
        for _ in range(self._started_early):
            self.submit(function, [])

    def rest(self, function: Callable[[list[Item]], list[Result]]) -> None:
        """Free memory: keep one worker, and a new one if it has grown or gone. No work may be pending."""
        for rank, each in enumerate(reversed(list(self._free.queue))):
            if rank:
                each.stop()
            elif each.items > _ITEMS_THAT_GROW or not each.is_running:
                each.stop()
                self.submit(function, [])

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for each in self._workers:
            each.closed = True
            each.stop()

    def _run(
        self, function: Callable[[list[Item]], list[Result]], items: list[Item]
    ) -> list[Result | Crash]:
        process = self._free.get()
        try:
            return _isolate(process, function, items)
        finally:
            self._free.put(process)


class _DiedError(Exception):
    def __init__(self, status: int, seconds: float, had_waited: bool) -> None:
        self.has_timed_out = worker.has_timed_out(status, seconds)
        # What ends a worker that has waited for work may have struck before the work came.
        self.blames_items = self.has_timed_out or not (had_waited or status in _KILLED)


class _Worker:
    def __init__(
        self, spawn: Callable[[], subprocess.Popen[bytes]], process: subprocess.Popen[bytes] | None
    ) -> None:
        self.closed = False
        self._spawn = spawn
        # How many the process has been given.
        self.items = 0
        self._process = process

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def call(self, function: Callable[[list[Item]], Result], items: list[Item]) -> Result:
        if self.closed:
            raise RuntimeError("the pool is closed")
        if not (had_waited := self.is_running):
            self.stop()
        process = self._process = self._process or self._spawn()
        # Starting one is slow on Windows, and the process would wait for this call as it exits.
        if self.closed:
            self.stop()
        self.items += len(items)
        assert process.stdin and process.stdout
        started = time.monotonic()
        try:
            pickle.dump((function, items), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            status = process.wait()
            self.stop()
            raise _DiedError(status, time.monotonic() - started, had_waited) from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        process, self._process, self.items = self._process, None, 0
        if process:
            with suppress(OSError), process:
                process.kill()


def _isolate(
    process: _Worker, function: Callable[[list[Item]], list[Result]], items: list[Item]
) -> list[Result | Crash]:
    """Run a batch. If the worker dies, run its items alone to find the one at fault."""
    for _ in range(_ATTEMPTS):
        try:
            return list(process.call(function, items))
        except _DiedError as death:
            has_timed_out = death.has_timed_out
            if death.blames_items:
                break
    if len(items) == 1:
        return [Crash("parser timed out" if has_timed_out else "parser crashed")]
    return [result for item in items for result in _isolate(process, function, [item])]
