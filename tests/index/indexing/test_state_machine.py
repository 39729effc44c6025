"""After any run of changes, the index equals a fresh one."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from support.files import function, write
from support.index import contents, opened, search

FOLDERS = st.sampled_from(["src", "lib", "tests"])
PATHS = st.builds("{}/{}.py".format, FOLDERS, st.sampled_from("ab"))
NAMES = st.sampled_from(["read_file", "send_mail", "parse_date", "hash_key"])
TEXTS = st.lists(NAMES.map(function), max_size=3).map("".join)


def snapshot(workspace, root):
    hits = search(workspace, "read a value from mail", limit=200)
    return contents(workspace), {(os.path.relpath(h.file, root), h.unit): h.score for h in hits}


class WorkingDay(RuleBasedStateMachine):
    """Changes are reported and never waited for, so they race with the indexer."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.root = self.folder / "project"
        for name in ("src", "lib", "tests"):
            write(self.root, {f"{name}/a.py": function("read_file")})
        self.buffers = {}
        self.workspace = None
        self.restart()

    @rule()
    def restart(self):
        if self.workspace:
            self.workspace.close()
        self.workspace = Workspace([self.root], Settings(workers=2), watch=True, fill_graph=True)
        for path, text in self.buffers.items():
            self.workspace.inbox.set_buffer(str(self.root / path), text)

    @rule(path=PATHS, text=TEXTS)
    def save(self, path, text):
        write(self.root, {path: text})
        self.close_buffer(path)

    @rule(path=PATHS, text=TEXTS)
    def type_in_buffer(self, path, text):
        # The comment keeps it apart from any text on disk, which would make it a clean buffer.
        self.buffers[path] = f"# unsaved\n{text}"
        self.workspace.inbox.set_buffer(str(self.root / path), self.buffers[path])

    @rule(path=PATHS)
    def close_buffer(self, path):
        self.buffers.pop(path, None)
        self.workspace.inbox.drop_buffer(str(self.root / path))

    @rule(path=PATHS, text=TEXTS)
    def edit_elsewhere(self, path, text):
        write(self.root, {path: text})
        self.report(path)

    @rule(path=PATHS)
    def delete(self, path):
        (self.root / path).unlink(missing_ok=True)
        self.report(path)

    @rule(source=PATHS, to=PATHS)
    def rename_file(self, source, to):
        if (self.root / source).exists():
            (self.root / source).replace(self.root / to)
            self.report(source, to)

    @rule(source=FOLDERS, to=FOLDERS)
    def rename_folder(self, source, to):
        if source != to:
            shutil.rmtree(self.root / to)
            (self.root / source).rename(self.root / to)
            (self.root / source).mkdir()
            self.report(source, to)

    @rule(folder=FOLDERS)
    def ignore(self, folder):
        write(self.root, {".gitignore": folder})
        self.report(".gitignore")

    @rule()
    def pause(self):
        assert self.workspace.wait_until_ready(60)

    def report(self, *paths):
        self.workspace.inbox.changed([str(self.root / path) for path in paths])

    def teardown(self):
        with self.workspace:
            assert self.workspace.wait_until_ready(60, with_graph=True)
            methods, scores = snapshot(self.workspace, self.root)
        fresh = shutil.copytree(self.root, self.folder / "fresh")
        write(fresh, self.buffers)
        with opened(fresh) as workspace:
            # A vector can round differently in another batch.
            assert snapshot(workspace, fresh) == (methods, pytest.approx(scores, abs=0.02))
        shutil.rmtree(self.folder)


def test_the_index_equals_a_fresh_one():
    examples = int(os.environ.get("STATE_MACHINE_EXAMPLES", 12))
    options = settings(
        max_examples=examples,
        stateful_step_count=30,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(1)(WorkingDay), settings=options)
