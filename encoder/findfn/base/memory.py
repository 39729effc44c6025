"""Give memory back to the system."""

import mmap
import sys
import threading
import time
from weakref import WeakSet

_QUIET_SECONDS = 10.0

_mapped = WeakSet[mmap.mmap]()
_lock, _waiting = threading.Lock(), threading.Lock()
_last_use = 0.0


def map_file(descriptor: int) -> mmap.mmap:
    data = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
    with _lock:
        _mapped.add(data)
    return data


def release_memory() -> None:
    """glibc keeps what a scan or a merge freed, which on a large workspace is 100 MB or more."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
        with _lock:
            mapped = list(_mapped)
        # The pages stay in the system's cache for as long as it has room.
        for data in mapped:
            data.madvise(mmap.MADV_DONTNEED)


def release_when_quiet() -> None:
    """Once this has not been called for a while."""
    global _last_use
    _last_use = time.monotonic()
    if sys.platform == "linux" and _waiting.acquire(blocking=False):
        threading.Thread(target=_wait_and_release, name="findfn-memory", daemon=True).start()


def _wait_and_release() -> None:
    while (left := _last_use + _QUIET_SECONDS - time.monotonic()) > 0:
        time.sleep(left)
    _waiting.release()
    release_memory()
