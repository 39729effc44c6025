"""`findfn search`, `index` and `status`."""

import gc
import json
import logging
import os
import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.base.paths import below_a_root, real_path
from findfn.cli import output
from findfn.cli.opening import roots_and_settings
from findfn.cli.pasted import read_pasted
from findfn.index.excerpts import Excerpts
from findfn.index.hit import Hit
from findfn.index.query import Query
from findfn.index.workspace import Workspace

_log = logging.getLogger(__name__)


def search(args: Namespace) -> None:
    if args.code + args.json + args.files_with_matches > 1:
        raise FindfnError("give only one of --code, --json and -l")
    if args.explain and args.files_with_matches:
        raise FindfnError("give either --explain or -l")
    query = Query.parse({**vars(args), "query": " ".join(args.query)})
    if bool(query.text) == bool(args.like):
        raise FindfnError("give either a description of the code, or --like FILE:LINE")
    if args.like and len(args.like) > 1:
        raise FindfnError("--like can be given only once")
    if query.text == "-":
        text = Query.parse({"query": read_pasted(), "verbatim": True}).text
        query = replace(query, text=text, is_pasted=True, fallback=None)
    like = _place(args.like[0], args.root) if args.like else None
    with open_workspace(args) as workspace:
        workspace.prepare(query)
        output.wait_for(workspace)
        if query.wants_libraries:
            output.wait_for_libraries(workspace)
        hits = workspace.similar(*like, None, "utf32", query) if like else workspace.search(query)
        _log.info("found %d hits", len(hits))
        # Before closing, which may wait for the cache to be written.
        _print(hits, args, workspace.excerpts(query))
        state = workspace.status()
        notes = state.libraries.notes if state.libraries else []
        if state.message and query.scope != "libraries":
            notes.append(state.message)
        for note in notes:
            output.print_note(note)
        if not (notes or hits or args.json):
            output.print_note("Nothing found.")


def _print(hits: list[Hit], args: Namespace, excerpts: Excerpts) -> None:
    if args.json:
        print(json.dumps([hit.to_json(Path(hit.file).as_uri(), "utf16") for hit in hits], indent=2))
        return
    if hits and hits[0].no_close_match:
        # A pipe's lines are all hits.
        stream = sys.stdout if sys.stdout.isatty() else sys.stderr
        print("No close match. These are the nearest:", file=stream, flush=True)
    if args.files_with_matches:
        output.print_files(hits)
    elif sys.stdout.isatty():
        from findfn.cli.terminal import show_hits

        show_hits(hits, excerpts)
    else:
        output.print_hits(hits, excerpts if args.code else None)
    if hits and hits[0].explanation:
        output.print_times(hits[0].explanation.milliseconds)


def index(args: Namespace) -> None:
    _report(args, list_skipped=False, embeds_ahead=True)


def status(args: Namespace) -> None:
    if not args.files:
        _report(args, args.skipped)
        return
    if args.skipped:
        raise FindfnError("give either FILE, or --skipped")
    with open_workspace(args) as workspace:
        output.wait_for(workspace)
        for name in args.files:
            path = below_a_root(_locate(name, args.root), workspace.roots)
            state = workspace.status_of(path)
            if args.json:
                print(json.dumps({"path": output.short_path(path), **state.to_json()}))
            else:
                output.print_path_status(output.short_path(path), state)


def _report(args: Namespace, list_skipped: bool, embeds_ahead: bool = False) -> None:
    wants_libraries = Query.parse({"query": "", "scope": args.scope}).wants_libraries
    with open_workspace(args, fill_graph=True) as workspace:
        if wants_libraries:
            output.wait_for(workspace)
            output.wait_for_libraries(workspace)
        output.wait_for(workspace, with_graph=True)
        if embeds_ahead:
            output.embed_ahead(workspace)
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


def open_workspace(args: Namespace, fill_graph: bool = False, watch: bool = False) -> Workspace:
    roots, settings = roots_and_settings(args)
    # What the imports made lasts for good, and indexing makes many objects but few cycles.
    gc.freeze()
    gc.set_threshold(100_000 if fill_graph else 2_000_000)
    return Workspace(roots, settings, watch, fill_graph)


def _place(text: str, roots: list[Path] | None) -> tuple[str, int]:
    """`FILE:LINE`, or `FILE:LINE:COLUMN` as a hit prints it."""
    place = re.fullmatch(r"(.+?):([1-9]\d{0,8})(?::\d+)?:?", text)
    if place is None:
        raise FindfnError(f"--like needs FILE:LINE, not {text!r}")
    return real_path(_locate(place[1], roots)), int(place[2]) - 1


def _locate(name: str, roots: list[Path] | None) -> Path:
    """From the working directory, or else from a `--root`."""
    places = [folder / name for folder in (Path.cwd(), *(roots or ()))]
    return next(filter(os.path.lexists, places), places[-1]).absolute()
