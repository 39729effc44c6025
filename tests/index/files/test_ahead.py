"""The first walk may be done in another process, and is never taken for newer than it is."""

import subprocess
import time

import pytest

from findfn.index.files import ahead
from findfn.index.files.walk import Tree
from support.files import FINDFN, eventually, function, write
from support.index import contents, opened


def walk_ahead(root, exclude=()):
    ahead.walk_ahead({root: exclude})
    ahead._walks[0].result.result()


def test_it_spares_the_walk_and_serves_once(root, monkeypatch):
    write(root, {"a.py": function("alpha"), "b.py": function("beta"), ".gitignore": "b.py"})
    walk_ahead(root)
    with monkeypatch.context() as patch:
        patch.setattr(Tree, "walk", lambda *_: pytest.fail("walked again"))
        with opened(root) as workspace:
            assert [name for name in contents(workspace) if ".py:" in name] == ["a.py:alpha"]
    write(root, {"c.py": function("gamma")})
    with opened(root) as workspace:
        assert "c.py:gamma" in contents(workspace)


def test_one_with_other_excludes_is_not_used(root):
    write(root, {"a.py": function("alpha")})
    walk_ahead(root, ("a.py",))
    with opened(root) as workspace:
        assert "a.py:alpha" in contents(workspace)


def test_a_watcher_catches_up_from_when_it_began(root):
    write(root, {"a.py": function("alpha")})
    walk_ahead(root)
    write(root, {"b.py": function("beta")})
    # Longer than the watcher allows for coarse file times.
    time.sleep(2.1)
    with opened(root, watch=True) as workspace:
        eventually(lambda: "b.py:beta" in contents(workspace), True)


def test_a_search_sees_what_was_written_while_it_waited_for_its_query(root):
    write(root, {"a.py": function("alpha")})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([FINDFN, "search", "-"], cwd=root, text=True, **pipes) as search:
        time.sleep(1.5)
        write(root, {"b.py": function("beta")})
        assert search.communicate("beta")[0].startswith("b.py:1:")
