"""The work that the indexer hands to a worker process, and what comes back."""

from pathlib import Path
from typing import NamedTuple

from findfn.index.storage.record import Record
from findfn.index.storage.store import Store


class Job(NamedTuple):
    file: str
    # Relative to the root.
    path: str
    stamp: tuple[int, ...]
    store: Store | None
    # Why the file need not be read at all.
    skipped: str = ""
    # An unsaved buffer's text, read in place of the file.
    text: str | None = None
    # Vectors of the file's last version, in case the store does not have that one.
    known: dict[int, bytes] | None = None


class Outcome(NamedTuple):
    record: Record
    embedded: int = 0


def run_jobs(model: Path, version: str, jobs: list[Job]) -> list[Outcome]:
    # Imported here, so that only workers pay for loading the parsers.
    from findfn.index.building.builder import builder_for

    return builder_for(model).build(version, jobs)
