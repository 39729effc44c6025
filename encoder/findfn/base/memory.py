"""Give freed memory back to the system."""

import ctypes
import sys


def release_memory() -> None:
    """glibc keeps what a scan or a merge freed, which on a large workspace is 100 MB or more."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
