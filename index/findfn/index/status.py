"""What the index holds, and what it knows of one file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class LibraryStatus:
    count: int = 0
    # How many are not wholly indexed, and which one is in hand.
    pending: int = 0
    current: str = ""
    files: int = 0
    files_pending: int = 0
    units: int = 0
    # The reason for each library that is left out whole.
    skipped: dict[str, str] = field(default_factory=dict)
    is_busy: bool = False

    @property
    def progress(self) -> str:
        """Such as "3 of 12 libraries, now requests 2.32.3"."""
        done = f"{self.count - self.pending:,} of {self.count:,} libraries"
        return f"{done}, now {self.current}" if self.current else done

    @property
    def notes(self) -> list[str]:
        """Why a search of them may lack something."""
        notes = [f"Skipped the library {name}: {why}." for name, why in self.skipped.items()]
        if not (notes or self.count or self.is_busy):
            return [
                "No libraries were found. Install the project's dependencies, or name a folder."
            ]
        return notes

    def to_json(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "pending": self.pending,
            "current": self.current,
            "files": self.files,
            "filesPending": self.files_pending,
            "units": self.units,
            "skipped": self.skipped,
        }


@dataclass
class Status:
    # Of the workspace alone.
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
    idle_pending: int = 0
    files_pending: int = 0
    # The reason for each skipped file.
    skipped: dict[str, str] = field(default_factory=dict)
    # None until someone asks for them.
    libraries: LibraryStatus | None = None

    @property
    def overall_state(self) -> str:
        is_busy = self.state == "ready" and self.libraries and self.libraries.is_busy
        return "indexing" if is_busy else self.state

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
            "state": self.overall_state,
            **({"message": self.message} if self.message else {}),
            **({"setting": self.setting} if self.setting else {}),
            "files": self.files,
            "methods": self.methods,
            "units": self.units,
            "embedded": self.embedded,
            "graphPending": self.graph_pending,
            "idlePending": self.idle_pending,
            "filesPending": self.files_pending,
            "skipped": dict(Counter(self.skipped.values())),
            **({"workspaceState": self.state} if self.libraries else {}),
            **({"libraries": self.libraries.to_json()} if self.libraries else {}),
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
