"""Worker processes in which a crash or a hang costs one file.

`multiprocessing` does not serve: its children import from the working directory, which is the
user's workspace, and one dead child breaks its whole pool.
"""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from findfn.index import worker

Item = TypeVar("Item")
Result = TypeVar("Result")

_ATTEMPTS = 3
_KILLED = (-9, -15)
# A syntax tree is many small blocks, all freed together. glibc then keeps them for the next tree.
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=60000:glibc.malloc.top_pad=8000000"}
_early: list[subprocess.Popen[bytes]] = []


class Crash(NamedTuple):
    """Stands in for the result of an item that ended its worker."""

    reason: str


def default_size() -> int:
    return min(os.cpu_count() or 1, 4)


def start_early() -> None:
    """Start workers for the next pool, which load their libraries while the caller loads its own."""
    _early.extend(_spawn() for _ in range(min(2, default_size())))


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", worker.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Anywhere but the workspace, which an empty entry in PYTHONPATH would expose.
        cwd=Path(sys.executable).anchor,
        env={**_ALLOCATOR, **os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )


class Pool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, "findfn-pool")
        self._workers = [_Worker() for _ in range(size)]
        # Last in, first out: light work keeps to the one worker that is warm.
        self._free: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for each in reversed(self._workers):
            self._free.put(each)
        while _early:
            _Worker().stop()

    def submit(
        self, function: Callable[[list[Item]], list[Result]], items: list[Item]
    ) -> Future[list[Result | Crash]]:
        """Run `function(items)`, which returns one result for each item, in a worker."""
        return self._threads.submit(self._run, function, items)

    def rest(self) -> None:
        """Free the memory of all workers but the warmest. Call this only with no work pending."""
        for each in list(self._free.queue)[:-1]:
            each.stop()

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
    def __init__(self, status: int) -> None:
        self.status = status


class _Worker:
    def __init__(self) -> None:
        self.closed = False
        self._process = _early.pop() if _early else None

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        if self.closed:
            raise RuntimeError("the pool is closed")
        process = self._process = self._process or _spawn()
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, arguments), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            status = process.wait()
            self.stop()
            raise _DiedError(status) from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        process, self._process = self._process, None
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
            status = death.status
        # A kill from outside is probably no fault of the items.
        if status not in _KILLED:
            break
    if len(items) == 1:
        return [Crash("parser timed out" if status == worker.TIMED_OUT else "parser crashed")]
    return [result for item in items for result in _isolate(process, function, [item])]
