"""The standard streams, made to behave alike on every system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from findfn.base.system import take_stdin


@contextmanager
def portable_output() -> Iterator[None]:
    """Pipes and files get UTF-8 with LF, as from git. A reader that leaves early is no error."""
    if sys.platform == "win32" and sys.stdin and not sys.stdin.isatty():
        sys.stdin = io.TextIOWrapper(take_stdin(), "utf-8", "replace")
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.isatty():
            stream.reconfigure(errors="replace")
        else:
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # Python would flush into the pipe again as it exits.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        # How the C library reports a write to one. Other calls give a name or a system code.
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)
