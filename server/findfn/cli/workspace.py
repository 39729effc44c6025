"""`findfn search`, `index` and `status`."""

import gc
import json
import os
import re
from argparse import Namespace
from pathlib import Path

from findfn.cli import output
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace, is_too_wide
from findfn.parsing.errors import FindfnError


def search(args: Namespace) -> None:
    query = Query.parse({**vars(args), "query": " ".join(args.query)})
    if bool(query.text) == bool(args.like):
        raise FindfnError("give either a description of a method, or --like FILE:LINE")
    like = _place(args.like, args.root) if args.like else None
    with _open(args) as workspace:
        workspace.searcher().prepare(query)
        output.wait_for(workspace)
        hits = workspace.similar(*like, None, "utf32", query) if like else workspace.search(query)
        # Before closing, which may wait for the cache to be written.
        if args.json:
            rows = [hit.to_json(Path(hit.file).as_uri(), "utf16") for hit in hits]
            print(json.dumps(rows, indent=2))
        else:
            output.print_hits(hits)


def index(args: Namespace) -> None:
    _report(args, list_skipped=False)


def status(args: Namespace) -> None:
    _report(args, args.skipped)


def _report(args: Namespace, list_skipped: bool) -> None:
    with _open(args, fill_graph=True) as workspace:
        output.wait_for(workspace, with_graph=True)
        state = workspace.status()
    skipped = {output.short_path(file): why for file, why in sorted(state.skipped.items())}
    if args.json:
        print(
            json.dumps(
                state.to_json() | ({"skippedFiles": skipped} if list_skipped else {}), indent=2
            )
        )
    else:
        output.print_status(state, skipped if list_skipped else None)


def _open(args: Namespace, fill_graph: bool = False) -> Workspace:
    root = Path(os.path.realpath(args.root or "."))
    if not root.is_dir():
        raise FindfnError(f"{args.root} is not a folder")
    if args.root is None and is_too_wide(root):
        raise FindfnError(f"{root} is too wide to index. Go to a project's folder, or pass --root.")
    settings = Settings.parse({**vars(args), "maxFileSize": args.max_file_size}, Path.cwd())
    # What the imports made lasts for good, and indexing makes many objects but few cycles.
    gc.freeze()
    gc.set_threshold(100_000)
    return Workspace([root], settings, fill_graph=fill_graph)


def _place(text: str, root: Path | None) -> tuple[str, int]:
    """`FILE:LINE`, or `FILE:LINE:COLUMN` as a hit prints it."""
    place = re.fullmatch(r"(.+?):([1-9]\d{0,8})(?::\d+)?:?", text)
    if place is None:
        raise FindfnError(f"--like needs FILE:LINE, not {text!r}")
    file = root / place[1] if root and not os.path.exists(place[1]) else place[1]
    return os.path.realpath(file), int(place[2]) - 1
