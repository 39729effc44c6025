"""What the index holds, and what it knows of one file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Status:
    state: str
    # The error, or why an index that is ready is empty.
    message: str = ""
    # The setting that causes the error, if one does.
    setting: str = ""
    files: int = 0
    methods: int = 0
    units: int = 0
    embedded: int = 0
    graph_pending: int = 0
    files_pending: int = 0
    # The reason for each skipped file.
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def contents(self) -> str:
        """Such as "12 units (9 methods)"."""
        methods = counted(self.methods, "method")
        return (
            methods if self.units == self.methods else f"{counted(self.units, 'unit')} ({methods})"
        )

    @property
    def reasons(self) -> str:
        """Such as "3 binary, 1 too large"."""
        return ", ".join(f"{n:,} {why}" for why, n in Counter(self.skipped.values()).most_common())

    def to_json(self) -> dict[str, Any]:
        """The protocol's `Status`."""
        return {
            "state": self.state,
            **({"message": self.message} if self.message else {}),
            **({"setting": self.setting} if self.setting else {}),
            "files": self.files,
            "methods": self.methods,
            "units": self.units,
            "embedded": self.embedded,
            "graphPending": self.graph_pending,
            "filesPending": self.files_pending,
            "skipped": dict(Counter(self.skipped.values())),
        }


@dataclass
class PathStatus:
    """Of a file, or of all the files in a folder."""

    # Why it is not indexed, if it is not.
    reason: str = ""
    files: int = 0
    # How many units there are of each kind.
    kinds: dict[str, int] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "indexed": not self.reason,
            **({"reason": self.reason} if self.reason else {}),
            "files": self.files,
            "units": sum(self.kinds.values()),
            "kinds": self.kinds,
        }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
