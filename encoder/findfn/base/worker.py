"""The program that a worker process runs: pickled calls in, pickled results out.

Its first argument names a module to import ahead of the first call, and may be empty.
"""

import faulthandler
import gc
import io
import math
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any, BinaryIO

from findfn.base.logs import log_printably
from findfn.base.memory import release_when_quiet
from findfn.base.system import take_stdin

FILE_SECONDS = 10
POLITE = "--polite"
_FAILED = 70

if sys.platform == "win32":
    # Windows has no such timer, so a thread keeps watch. Code that holds the GIL stops that thread,
    # and then faulthandler's ends the process, with the status of one that was killed.
    _TIMED_OUT, _KILLED = 71, 1
    _STUCK_SECONDS = 60
    _TICK_SECONDS = 0.5
    _deadline = math.inf
    _limited = threading.Event()

    def has_timed_out(status: int, seconds: float) -> bool:
        return status == _TIMED_OUT or (status == _KILLED and seconds >= _STUCK_SECONDS)

    def _set_timer(seconds: int) -> None:
        global _deadline
        _deadline = time.process_time() + seconds if seconds else math.inf
        if seconds:
            _start_watching()
            _limited.set()
            faulthandler.dump_traceback_later(_STUCK_SECONDS, exit=True)
        else:
            _limited.clear()
            faulthandler.cancel_dump_traceback_later()

    @cache
    def _start_watching() -> None:
        threading.Thread(target=_watch, daemon=True).start()

    def _watch() -> None:
        while _limited.wait():
            time.sleep(_TICK_SECONDS)
            if time.process_time() > _deadline:
                os.kill(os.getpid(), _TIMED_OUT)

else:

    def has_timed_out(status: int, seconds: float) -> bool:
        """Of a worker that ended with this status, so long after it was given its work."""
        return status == -signal.SIGPROF

    def _set_timer(seconds: int) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)


@contextmanager
def time_limit() -> Iterator[None]:
    """End the process if the block overruns: nothing gentler stops a looping parser.

    It counts processor time, so that a busy machine is not held against a file.
    """
    _set_timer(FILE_SECONDS)
    try:
        yield
    finally:
        _set_timer(0)


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_printably()
    if sys.platform == "win32":
        import msvcrt

        assert isinstance(sys.stderr, io.TextIOWrapper)
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")
        # A parser's crash must not wait for anyone to close a dialog.
        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX | msvcrt.SEM_FAILCRITICALERRORS)
    elif POLITE in sys.argv:
        os.nice(10)
    # Parsing makes millions of short-lived objects, and hardly any cycles.
    gc.set_threshold(200_000)
    # A head start, and only that: the first call would meet any error again, and report it. It ends
    # before the receiver starts, whose unpickling imports too. Two threads cannot both import numpy.
    with suppress(Exception):
        if preload := sys.argv[1]:
            import_module(preload)
    gc.freeze()
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(take_stdin(), calls), daemon=True).start()
    try:
        while True:
            function, items = calls.get()
            try:
                result = function(items)
            except Exception as error:
                result = error
            pickle.dump(result, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
            release_when_quiet()
    finally:
        os._exit(_FAILED)


def _receive(stream: BinaryIO, calls: queue.SimpleQueue[Any]) -> None:
    """Runs beside the work, so the worker ends with its parent even in the middle of a parse."""
    try:
        while True:
            calls.put(pickle.load(stream))
    finally:
        os._exit(_FAILED)


if __name__ == "__main__":
    main()
