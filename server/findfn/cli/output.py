"""Results for people on a terminal, and plain lines for pipes."""

import os
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from findfn.index.hit import Hit
from findfn.index.workspace import Status, Workspace

# Source text and file names must not steer the terminal, or break a line in two.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.7


def short_path(file: str) -> str:
    """Relative to the working directory if it lies there, so that it opens as printed."""
    path, here = Path(file), os.getcwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def wait_for(workspace: Workspace, with_graph: bool = False) -> None:
    if workspace.wait_until_ready(_QUIET_SECONDS if sys.stderr.isatty() else None, with_graph):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Indexing", total=None)
        while not workspace.wait_until_ready(0.1, with_graph):
            status = workspace.status()
            if status.state == "indexing":
                label, done, left = "Indexing", status.files, status.files_pending
            else:
                left = status.graph_pending
                label, done = "Building the graph", status.units - left
            progress.update(task, description=label, completed=done, total=done + left or None)


def print_hits(hits: Sequence[Hit]) -> None:
    if not hits:
        print("No methods found.", file=sys.stderr)
    elif sys.stdout.isatty():
        _print_in_colour(hits)
    else:
        for hit in hits:
            print(_plain(f"{_location(hit)}: {hit.title}  {hit.unit.summary}".rstrip()))


def print_status(status: Status, skipped: Mapping[str, str] | None) -> None:
    print(
        f"{status.state}: {status.methods:,} methods in {status.files:,} files, {status.embedded:,} embedded now"
    )
    if skipped is not None:
        for path, reason in skipped.items():
            print(_plain(f"{path}: {reason}"))
    elif status.skipped:
        reasons = ", ".join(
            f"{n} {why}" for why, n in Counter(status.skipped.values()).most_common()
        )
        print(f"skipped: {reasons} (`findfn status --skipped` lists them)")


def _print_in_colour(hits: Sequence[Hit]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for hit in hits:
        title, location = _plain(hit.title), _plain(_location(hit))
        console.print(
            Text.assemble((title, "bold cyan"), "  ", (location, "green")), soft_wrap=True
        )
        summary = hit.unit.summary
        about = Text(_plain(f"    {summary or hit.unit.signature}"), "" if summary else "dim")
        console.print(about, no_wrap=True, overflow="ellipsis")


def _location(hit: Hit) -> str:
    name = hit.unit.name_range.start
    return f"{short_path(hit.file)}:{name.line + 1}:{name.utf32 + 1}"


def _plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)
