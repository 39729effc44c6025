"""The program that a worker process runs: pickled calls in, pickled results out.

Its first argument names a module to import ahead of the first call, and may be empty.
"""

import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from findfn.base.logs import log_printably

FILE_SECONDS = 10
POLITE = "--polite"
_FAILED = 70

# `time_limit` ends the process when a block overruns: nothing gentler stops a looping parser.
if sys.platform == "win32":
    TIMED_OUT = 1

    @contextmanager
    def time_limit() -> Iterator[None]:
        faulthandler.dump_traceback_later(FILE_SECONDS, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()

else:
    TIMED_OUT = -signal.SIGPROF

    @contextmanager
    def time_limit() -> Iterator[None]:
        # Processor time, so that a busy machine is not held against a file.
        signal.setitimer(signal.ITIMER_PROF, FILE_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_printably()
    if sys.platform != "win32" and POLITE in sys.argv:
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
    threading.Thread(target=_receive, args=(calls,), daemon=True).start()
    try:
        while True:
            function, items = calls.get()
            try:
                result = function(items)
            except Exception as error:
                result = error
            pickle.dump(result, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
    finally:
        os._exit(_FAILED)


def _receive(calls: queue.SimpleQueue[Any]) -> None:
    """Runs beside the work, so the worker ends with its parent even in the middle of a parse."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(_FAILED)


if __name__ == "__main__":
    main()
