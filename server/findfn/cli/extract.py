"""`findfn extract`."""

import json
from argparse import Namespace
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

from findfn.index.hit import range_json
from findfn.index.pool import Crash, Pool
from findfn.index.settings import Settings
from findfn.index.worker import time_limit
from findfn.parsing.errors import FindfnError, SkippedFileError
from findfn.parsing.files import parse_file


def extract(args: Namespace) -> None:
    # In a worker, so that a parser's crash or hang becomes a message.
    with closing(Pool(1)) as pool:
        for file in args.files:
            try:
                (rows,) = pool.submit(_describe, [(file, _read(file))]).result()
                if isinstance(rows, Crash):
                    raise SkippedFileError(rows.reason)
            except SkippedFileError as reason:
                raise FindfnError(f"{file}: {reason}") from None
            for row in rows:
                print(json.dumps(row))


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


def _describe(files: list[tuple[Path, bytes]]) -> list[list[dict[str, Any]]]:
    ((file, data),) = files
    with time_limit():
        methods = parse_file(PurePosixPath(file.as_posix()), data).methods
    rows = [
        {
            "path": str(file),
            "name": method.name,
            "container": method.container,
            "language": method.language,
            "range": range_json(method.range, "utf16"),
            "selectionRange": range_json(method.name_range, "utf16"),
            "signature": method.signature,
            "summary": method.summary,
            "api": method.api,
            "tokens": method.tokens,
        }
        for method in methods
    ]
    return [rows]
