"""`findfn cache`."""

import json
from argparse import Namespace
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from findfn.base.errors import FindfnError
from findfn.base.logs import printable
from findfn.base.paths import real_path
from findfn.index.files.walk import top_of
from findfn.index.storage.cache import StoreFolder, library_folders, store_folders
from findfn.index.storage.places import cache_home


def list_indexes(args: Namespace) -> None:
    rows = []
    for folder in _chosen(args.root):
        # Another process may just have deleted it.
        with suppress(FileNotFoundError):
            rows.append(_describe(folder))
    rows.sort(key=lambda row: row["lastUsed"], reverse=True)
    if args.json:
        print(json.dumps(rows, indent=2))
        return
    libraries = [row for row in rows if "library" in row]
    for row in (row for row in rows if "library" not in row):
        day, project = row["lastUsed"][:10], row["root"] or Path(row["folder"]).name
        note = "" if row["current"] else "  (of another version of findfn)"
        print(printable(f"{_size(row['bytes']):>10}  {day}  {project}{note}"))
    if libraries:
        size, day = sum(row["bytes"] for row in libraries), libraries[0]["lastUsed"][:10]
        print(f"{_size(size):>10}  {day}  libraries ({len(libraries):,})")
    print(printable(_total(len(rows), sum(row["bytes"] for row in rows))))


def clear(args: Namespace) -> None:
    folders = _chosen(args.root)
    size = sum(folder.size() for folder in folders)
    if kept := [folder for folder in folders if not folder.delete()]:
        raise FindfnError(f"cannot delete all of {kept[0].path}. Check that it is writable.")
    print(printable(f"Deleted {_total(len(folders), size)}"))


def _chosen(roots: list[Path] | None) -> list[StoreFolder]:
    paths = [Path(real_path(root)) for root in roots or ()]
    tops = {top_of(path) if path.is_dir() else path for path in paths}
    try:
        if not tops:
            return [*store_folders(), *library_folders()]
        return [folder for top in tops for folder in store_folders(top)]
    except OSError as error:
        raise FindfnError(f"cannot read {cache_home()}: {error.strerror}") from None


def _describe(folder: StoreFolder) -> dict[str, Any]:
    used = datetime.fromtimestamp(folder.last_used()).astimezone()
    return {
        **(
            {"root": None, "library": folder.top()} if folder.is_library else {"root": folder.top()}
        ),
        "folder": str(folder.path),
        "bytes": folder.size(),
        "lastUsed": used.isoformat(timespec="seconds"),
        "current": folder.is_current,
    }


def _total(count: int, size: int) -> str:
    return f"{count:,} index{'es' * (count != 1)} ({_size(size)}) in {cache_home()}"


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
