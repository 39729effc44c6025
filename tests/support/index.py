"""Workspaces in the test's own process, with real workers and the bundled model."""

from contextlib import contextmanager
from pathlib import Path

from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from support.files import write


@contextmanager
def opened(*roots, watch=False, fill_graph=False, **settings):
    with Workspace(roots, Settings(**{"workers": 1, **settings}), watch, fill_graph) as workspace:
        assert workspace.wait_until_ready(120, with_graph=fill_graph)
        yield workspace


def search(workspace, text, **params):
    return workspace.search(Query.parse({"query": text, **params}))


def contents(workspace, kinds=("method",)):
    """`path:name` of every method, read without a search, which would check the files itself."""
    view = workspace.view()
    return sorted(
        f"{path_from_root(workspace, entry)}:{unit.name}"
        for entry in view.files()
        for unit in map(view.details, entry.ids)
        if unit.kind in kinds
    )


def path_from_root(workspace, entry):
    file = Path(entry.file)
    roots = sorted(filter(file.is_relative_to, workspace.roots))
    return file.relative_to(roots[-1]).as_posix() if roots else entry.version.path


def check_search(root, files, text, expected, **params):
    """The first hits are these, as `path:name`."""
    write(root, files)
    with opened(root) as workspace:
        hits = search(workspace, text, **params)
    found = [f"{Path(hit.file).relative_to(root).as_posix()}:{hit.unit.name}" for hit in hits]
    assert found[: len(expected) or None] == expected


def check_indexed(root, files, expected):
    write(root, files)
    with opened(root) as workspace:
        assert contents(workspace) == sorted(expected)
