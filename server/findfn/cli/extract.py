"""`findfn extract`."""

import json
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from findfn.base.errors import FindfnError, SkippedFileError
from findfn.base.pool import Crash, Pool
from findfn.base.worker import time_limit
from findfn.index.hit import cell_json, range_json
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.parsing.files import parse_file
from findfn.parsing.unit import KIND_NAMES


def extract(args: Namespace) -> None:
    describe = partial(_describe, _kinds(args.kind or ["method"]))
    # In a worker, so that a parser's crash or hang becomes a message.
    with closing(Pool(1)) as pool:
        for file in args.files:
            try:
                (rows,) = pool.submit(describe, [(file, _read(file))]).result()
                if isinstance(rows, Crash):
                    raise SkippedFileError(rows.reason)
            except SkippedFileError as reason:
                raise FindfnError(f"{file}: {reason}") from None
            for row in rows:
                print(json.dumps(row))


def _kinds(names: list[str]) -> set[str]:
    if "all" in map(str.lower, names):
        return set(KIND_NAMES)
    # Checks the names as a search would, and spells out an alias such as `class`.
    return set().union(*Query.parse({"query": "", "kind": names}).kinds)


def _read(file: Path) -> bytes:
    limit = Settings().max_file_size
    try:
        with file.open("rb") as content:
            data = content.read(limit + 1)
    except OSError as error:
        raise SkippedFileError(error.strerror) from None
    if len(data) > limit:
        raise SkippedFileError(f"larger than {limit:,} bytes")
    return data


def _describe(kinds: set[str], files: list[tuple[Path, bytes]]) -> list[list[dict[str, Any]]]:
    ((file, data),) = files
    with time_limit():
        units = parse_file(PurePosixPath(file.as_posix()), data).units
    rows = [
        {
            "path": str(file),
            "kind": KIND_NAMES[unit.kind],
            "name": unit.name,
            "container": unit.container,
            "language": unit.language,
            "range": range_json(unit.range, "utf16"),
            "selectionRange": range_json(unit.name_range, "utf16"),
            **cell_json(unit.cell),
            "signature": unit.signature,
            "summary": unit.summary,
            "api": unit.api,
            "tokens": unit.tokens,
        }
        for unit in units
        if KIND_NAMES[unit.kind] in kinds
    ]
    return [rows]
