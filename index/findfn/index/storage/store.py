"""One root's records in SQLite, shared by every editor and the CLI.

The store is a cache. Every value carries a checksum, a damaged one reads as absent, and a damaged
database is deleted. Connections last for one operation, so no process holds on to a deleted one.
"""

import json
import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from findfn.base.errors import FindfnError
from findfn.index.storage.record import Record

Result = TypeVar("Result")

# Vectors that left their file are kept, so that a return to a branch or an undo embeds nothing.
# Small edits have their own table, so that a day of saves neither grows the store nor pushes out
# another branch.
_RETIRED_VECTORS = {"edited": 200, "replaced": 50_000}
_METHODS_IN_AN_EDIT = 2
_ATTEMPTS = 5
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, record BLOB);
CREATE TABLE IF NOT EXISTS edited (key INTEGER UNIQUE, vector BLOB);
CREATE TABLE IF NOT EXISTS replaced (key INTEGER UNIQUE, vector BLOB);
"""


@dataclass(frozen=True, eq=False)
class Store:
    folder: Path

    def records(self, paths: Collection[str]) -> dict[str, Record]:
        return self._run(lambda db: _records(db, paths))

    def paths(self) -> set[str]:
        rows = self._run(lambda db: db.execute("SELECT path FROM files").fetchall())
        return {os.fsdecode(path) for (path,) in rows if isinstance(path, bytes)}

    def retired_vectors(self, keys: Collection[int]) -> dict[int, bytes]:
        query = " UNION ALL ".join(
            f"SELECT vector FROM {table} WHERE key IN (SELECT value FROM json_each(:keys))"
            for table in _RETIRED_VECTORS
        )
        return self._run(
            lambda db: dict(_unseal(db.execute(query, {"keys": json.dumps(list(keys))})))
        )

    def update(self, records: Collection[Record] = (), removed: Collection[str] = ()) -> None:
        """One transaction. A record states the file version it is of, so any writer may win."""
        self._run(lambda db: _update(db, records, removed))

    def _run(self, operation: Callable[[sqlite3.Connection], Result]) -> Result:
        database = self.folder / "index.sqlite"
        problem: Exception | None = None
        for attempt in range(_ATTEMPTS):
            try:
                # It holds words from private code.
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with closing(sqlite3.connect(database, timeout=20, isolation_level=None)) as db:
                    os.chmod(database, 0o600)
                    db.executescript(_SCHEMA)
                    return operation(db)
            except OSError as error:
                problem = error
            # SQLite reports some damage as undecodable text, or as a huge allocation.
            except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
                problem = error
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code == sqlite3.SQLITE_FULL:
                    break
                if attempt and code != sqlite3.SQLITE_BUSY:
                    for suffix in ("", "-wal", "-shm"):
                        with suppress(OSError):
                            os.unlink(f"{database}{suffix}")
            time.sleep(0.02 * attempt)
        raise unwritable(self.folder, problem)


def unwritable(folder: Path, problem: Exception | None) -> FindfnError:
    return FindfnError(
        f"cannot write the index in {folder}: {problem}. Check that the folder is writable "
        "and the disk is not full, or set FINDFN_CACHE_DIR."
    )


def _records(db: sqlite3.Connection, paths: Collection[str]) -> dict[str, Record]:
    query = "SELECT record FROM files WHERE path = ?"
    db.execute("SAVEPOINT reading")
    rows = [row for path in paths for row in db.execute(query, [os.fsencode(path)])]
    db.execute("RELEASE reading")
    return {values[0]: Record(*values) for values in _unseal(rows)}


def _update(db: sqlite3.Connection, records: Collection[Record], removed: Collection[str]) -> None:
    db.execute("BEGIN IMMEDIATE")
    new = {record.path: record for record in records}
    gone = []
    for path, old in _records(db, [*new, *removed]).items():
        kept = new[path].vectors_by_key() if path in new else {}
        gone += [item for item in old.vectors_by_key().items() if item[0] not in kept]
    table = "edited" if len(gone) <= _METHODS_IN_AN_EDIT else "replaced"
    db.executemany(f"REPLACE INTO {table} VALUES (?, ?)", [(item[0], _seal(item)) for item in gone])
    newest = f"(SELECT max(rowid) FROM {table})"
    db.execute(f"DELETE FROM {table} WHERE rowid <= {newest} - ?", [_RETIRED_VECTORS[table]])
    db.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in removed])
    db.executemany(
        "REPLACE INTO files VALUES (?, ?)",
        [(os.fsencode(r.path), _seal(tuple(r))) for r in records],
    )
    db.execute("COMMIT")


def _seal(values: tuple[Any, ...]) -> bytes:
    data = marshal.dumps(values, 4)
    return zlib.crc32(data, 1).to_bytes(4) + data


def _unseal(rows: Iterable[tuple[object]]) -> list[Any]:
    blobs = [memoryview(blob) for (blob,) in rows if isinstance(blob, bytes)]
    return [marshal.loads(b[4:]) for b in blobs if zlib.crc32(b[4:], 1).to_bytes(4) == b[:4]]
