"""Messages that hold file names or source text, which must not steer whatever shows them."""

import logging
import re
import sys
import threading
from typing import Any

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line, without escapes or changes of direction."""
    return _CONTROLS.sub("\ufffd", text)


def log_printably() -> None:
    """Pass this process's log and uncaught errors through `printable`, to stderr."""
    assert logging.lastResort
    logging.lastResort.setFormatter(_Formatter("findfn: %(message)s"))
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda failure: _log_uncaught(*failure[:3])


def set_log_level(level: str) -> None:
    """Below warnings, each line starts with the time since the process did."""
    assert logging.lastResort
    log = logging.getLogger("findfn")
    log.setLevel(level)
    logging.lastResort.setLevel(level)
    if log.level < logging.WARNING:
        logging.lastResort.setFormatter(_Formatter("findfn: %(relativeCreated)5d ms: %(message)s"))


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable(super().formatMessage(record))

    def formatException(self, error: Any) -> str:  # noqa: N802
        return "\n".join(map(printable, super().formatException(error).split("\n")))


def _log_uncaught(*error: Any) -> None:
    logging.getLogger(__name__).critical("unexpected error", exc_info=error)
