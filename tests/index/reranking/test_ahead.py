"""The rerankers' vectors that are made before a search needs them."""

import json
import os

import numpy as np
import pytest

from findfn.index import machinery
from findfn.index.reranking import ahead, cosines
from support.files import RANKING_PROJECT, eventually, function, run_findfn, write
from support.index import opened, search

QUESTIONS = ("retry after a failure", "how are orders stored", "hash a password")


def functions(prefix, count):
    return "\n".join(function(f"{prefix}_{number}") for number in range(count))


def answers(root):
    with opened(root) as workspace:
        return [search(workspace, question) for question in QUESTIONS]


def stored(cache):
    return np.concatenate([np.load(file) for file in cache.glob("*/passages-*")], axis=None)


@pytest.fixture
def made_in_searches(monkeypatch):
    made, embed = [], cosines.embed
    monkeypatch.setattr(cosines, "embed", lambda units: made.extend(units) or embed(units))
    return made


def test_they_spare_a_search_the_work_and_change_no_result(root, cache, made_in_searches):
    write(root, RANKING_PROJECT)
    before = answers(root)
    assert made_in_searches
    run_findfn(root, "status", check=True)
    assert not list(cache.glob("*/passages-*"))
    assert json.loads(run_findfn(root, "index", "--json", check=True).stdout)["idlePending"] == 0
    made_in_searches.clear()
    assert answers(root) == before
    assert [path for path, *_ in made_in_searches if "test" not in path] == []
    for file in cache.glob("*/passages-*"):
        os.truncate(file, 1000)
    assert answers(root) == before


def test_an_edit_is_not_scored_by_its_old_vectors(root, made_in_searches):
    write(root, {"zoo.py": functions("walrus", 40)})
    run_findfn(root, "index", check=True)
    write(root, {"zoo.py": functions("walrus", 40).replace("handle_walrus_7(", "feed(")})
    with opened(root) as workspace:
        search(workspace, "feed a walrus")
    assert [name for _, _, name, *_ in made_in_searches] == ["walrus_7"]


def test_the_budget_holds_across_starts_and_goes_to_the_newest_code(
    root, cache, monkeypatch, made_in_searches
):
    write(root, {"old.py": functions("walrus", 300), "new.py": functions("wombat", 40)})
    os.utime(root / "old.py", (0, 0))
    monkeypatch.setattr(ahead, "BUDGET_SECONDS", 0.35)
    for _ in range(2):
        with opened(root) as workspace:
            list(workspace.embed_ahead())
            search(workspace, "handle a wombat path:new.py")
    (rows,) = stored(cache)
    assert 40 <= len(rows["key"]) < 340
    assert made_in_searches == []


def test_a_server_makes_them_at_idle_but_none_of_unsaved_text(root, cache, monkeypatch):
    monkeypatch.setattr(machinery, "_QUIET_SECONDS", 0.1)
    write(root, {"zoo.py": functions("walrus", 40), "tests/test_zoo.py": functions("test", 40)})
    with opened(root, watch=True, fill_graph=True) as workspace:
        eventually(lambda: workspace.status().idle_pending, 0)
        assert len(stored(cache)[0]["key"]) == 40
        workspace.inbox.set_buffer(str(root / "draft.py"), functions("secret", 40))
        write(root, {"more.py": functions("wombat", 35)})
        eventually(
            lambda: [len(np.load(f)[0]["key"]) for f in cache.glob("*/passages-*.npy")], [75]
        )
