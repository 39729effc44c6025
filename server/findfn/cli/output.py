"""Results as plain lines, and progress."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from findfn.base.logs import printable
from findfn.base.paths import real_path
from findfn.index.excerpts import Excerpts
from findfn.index.hit import Hit
from findfn.index.status import LibraryStatus, PathStatus, Status, counted
from findfn.index.workspace import Workspace

_QUIET_SECONDS = 0.7


def short_path(file: str) -> str:
    """Relative to the working directory if it lies there, so that it opens as printed."""
    # Windows gives that as it was entered: by a junction, a mapped drive or a short name.
    path, here = Path(file), real_path(".") if sys.platform == "win32" else Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def wait_for(workspace: Workspace, with_graph: bool = False) -> None:
    def progress() -> tuple[str, int, int]:
        status = workspace.status()
        if status.state == "indexing":
            return "Indexing", status.files, status.files_pending
        return "Building the graph", status.units - status.graph_pending, status.graph_pending

    _wait(lambda seconds: workspace.wait_until_ready(seconds, with_graph), progress)


def wait_for_libraries(workspace: Workspace) -> None:
    def progress() -> tuple[str, int, int]:
        status = workspace.status().libraries or LibraryStatus()
        return f"Indexing: {status.progress}", status.files, status.files_pending

    _wait(workspace.wait_for_libraries, progress)


def embed_ahead(workspace: Workspace) -> None:
    steps = workspace.embed_ahead()
    if total := next(steps, 0):
        with _bar() as show:
            for left in steps:
                show("Making searches faster (safe to stop)", max(0, total - left), left)


def _wait(
    has_ended: Callable[[float | None], bool], progress: Callable[[], tuple[str, int, int]]
) -> None:
    if not has_ended(_QUIET_SECONDS if sys.stderr.isatty() else None):
        with _bar() as show:
            while not has_ended(0.1):
                show(*progress())


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that takes a label, how much is done and how much is left."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # The log passes through this console while the bar shows, and a path must stay in one piece.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Indexing", total=None)
        yield lambda label, done, left: bar.update(
            task, description=escape(printable(label)), completed=done, total=done + left or None
        )


def print_hits(hits: Sequence[Hit], excerpts: Excerpts | None) -> None:
    """A line for each, and under it its code if there are `excerpts`."""
    for hit in hits:
        title = f"{hit.title} ({hit.library.label})" if hit.library else hit.title
        print(printable(f"{location(hit)}: {title}  {_untabbed(hit.unit.summary)}".rstrip()))
        if excerpts and (excerpt := excerpts.of(hit)):
            for line in excerpt.lines:
                print(f"{line.number + 1:6}  {line.text}")
        for reason in reasons(hit):
            print(f"    # {reason}")


def reasons(hit: Hit) -> list[str]:
    if not hit.explanation:
        return []
    return [f"score {hit.score:.2f}, confidence {hit.confidence:.2f}", *hit.explanation.reasons]


def print_times(milliseconds: Mapping[str, float]) -> None:
    stages = ", ".join(f"{stage} {time:.1f}" for stage, time in milliseconds.items())
    print(f"# {sum(milliseconds.values()):.1f} ms: {stages}")


def print_files(hits: Sequence[Hit]) -> None:
    for file in dict.fromkeys(hit.file for hit in hits):
        print(printable(short_path(file)))


def print_note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_status(status: Status, skipped: Mapping[str, str] | None) -> None:
    files = counted(status.files, "file")
    print(f"{status.state}: {status.contents} in {files}, {status.embedded:,} embedded now")
    if libraries := status.libraries:
        files = counted(libraries.files, "file")
        print(f"libraries: {libraries.count:,}, with {counted(libraries.units, 'unit')} in {files}")
        for note in libraries.notes:
            print(printable(note))
    if status.message:
        print(printable(status.message))
    if skipped is not None:
        for path, reason in skipped.items():
            print(printable(f"{path}: {reason}"))
    elif status.skipped:
        print(printable(f"skipped: {status.reasons} (`findfn status --skipped` lists them)"))


def print_path_status(name: str, status: PathStatus) -> None:
    if status.reason:
        verdict = f"not indexed: {status.reason}"
    else:
        counts = [counted(number, kind) for kind, number in status.kinds.items()]
        files = f" in {status.files:,} files" * (status.files > 1)
        verdict = f"indexed: {', '.join(counts) or 'nothing to search for'}{files}"
    print(printable(f"{name}: {verdict}"))


def location(hit: Hit) -> str:
    return "{}:{}:{}".format(short_path(hit.file), *position(hit))


def position(hit: Hit) -> tuple[int, int]:
    """The line and the column to open it at, counted from 1."""
    name = hit.unit.name_range.start
    line, column = name.line, name.utf32
    # In a table or a run of constants, the line that matched is the thing found.
    if (
        hit.unit.kind in ("value", "block")
        and hit.match_line is not None
        and hit.match_line != line
    ):
        line, column = hit.match_line, 0
    return line + 1, column + 1


def _untabbed(text: str) -> str:
    return text.replace("\t", " ")
