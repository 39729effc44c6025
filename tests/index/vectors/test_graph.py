"""Default searches go through hnswlib, and weeks of changes leave it no larger and no less exact."""

import gc
import random
import sys
import tracemalloc

import hnswlib
import numpy as np
import pytest

from findfn.index.query import Query
from findfn.index.vectors import hnsw, neighbours
from findfn.index.vectors.signs import QuerySigns
from support.files import write
from support.index import opened, search

WORDS = "file mail date key user cache image socket price order token lock queue page font".split()
VERBS = "read send parse hash load drop copy check sort merge".split()


def methods(chance, count):
    names = (f"{chance.choice(VERBS)}_{'_'.join(chance.sample(WORDS, 3))}" for _ in range(count))
    return "".join(
        f"def {name}(x):\n    {chance.choice(WORDS)}.{chance.choice(VERBS)}(x)\n" for name in names
    )


@pytest.fixture
def asked(monkeypatch):
    """The size and width of the graph, for each time that hnswlib has answered."""
    graphs, query = [], hnswlib.Index.knn_query

    def spy(index, *arguments):
        graphs.append((index.element_count, index.dim))
        return query(index, *arguments)

    monkeypatch.setattr(hnswlib.Index, "knn_query", spy)
    return graphs


def recall(workspace, root):
    """The share of an exact scan's best ten that the graph gives."""
    queries = [f"{verb} the {word}" for verb, word in zip(VERBS * 3, WORDS * 2, strict=True)]
    with opened(root) as exact:
        both = [
            [search(w, text, ranker="semantic") for w in (exact, workspace)] for text in queries
        ]
    return np.mean([hit in found for expected, found in both for hit in expected])


def traced_bytes():
    """Less the interpreter's table of interned strings, which counts once it is reallocated."""
    gc.collect()
    return sum(trace.size for trace in tracemalloc.take_snapshot().traces if trace.size < 900_000)


def test_a_workspace_of_mostly_tests_searches_a_graph_of_its_product_code(root, asked):
    chance = random.Random(0)
    write(root, {"shop.py": methods(chance, 300), "tests/a.py": methods(chance, 3000)})
    with opened(root, watch=True, fill_graph=True) as workspace:
        assert search(workspace, "read a file")[0].file.endswith("shop.py")
        assert asked == [(300, 256)]
        assert search(workspace, "tests for reading a file")[0].file.endswith("a.py")


@pytest.mark.timeout(600)
def test_50_branch_switches_and_1000_saves(root, cache, asked):
    chance = random.Random(0)
    branches = [{f"m{n}.py": methods(chance, 30) for n in range(20)} for _ in range(2)]
    write(root, branches[0] | {f"same{n}.py": methods(chance, 30) for n in range(20)})
    disk, memory, recalls = [], [], []
    with opened(root, fill_graph=True) as workspace:

        def change(files):
            write(root, files)
            workspace.inbox.changed([str(root / name) for name in files])
            assert workspace.wait_until_ready(60, with_graph=True)

        recalls.append(recall(workspace, root))
        tracemalloc.start()
        for switch in range(1, 51):
            change(branches[switch % 2])
            for _ in range(20):
                change({"draft.py": methods(chance, 1)})
            disk.append(sum(file.stat().st_size for file in cache.glob("*/*")))
            memory.append(traced_bytes())
        tracemalloc.stop()
        recalls.append(recall(workspace, root))
        assert workspace.status().embedded <= 1800 + 1000
        assert asked[-1][0] < 1.25 * workspace.status().methods + 250
    assert max(disk[30:]) < 1.05 * max(disk[10:30])
    assert max(memory[30:]) < 1.1 * max(memory[10:30])
    assert recalls[1] >= recalls[0] - 0.005 > 0.98


def test_searching_loses_no_references_to_none(root, cache):
    """Python 3.11 aborts when a C extension has lost them all, which takes some thousands."""
    write(root, {"m.py": methods(random.Random(0), 30)})
    counts = []
    with opened(root, fill_graph=True) as workspace:
        for _ in range(2):
            for ranker in ("hybrid", "semantic") * 150:
                assert workspace.search(Query("read a file", 10, ranker))
            gc.collect()
            counts.append(sys.getrefcount(None))
    assert counts[0] - counts[1] < 150


def test_a_graph_is_loaded_again_unless_damaged(root, cache, monkeypatch, asked):
    def check():
        with opened(root, fill_graph=True) as workspace:
            assert recall(workspace, root) > 0.98
        assert asked.pop()[0] > 1800
        asked.clear()

    chance = random.Random(0)
    write(root, {f"m{n}.py": methods(chance, 100) for n in range(20)})
    check()
    (graph,) = cache.glob("*/graph-*")
    assert graph.stat().st_size < 2000 * 160 + 200_000
    (root / "m0.py").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(hnswlib.Index, "add_items", lambda *_: pytest.fail("built again"))
        check()
    graph.write_bytes(graph.read_bytes()[:200].ljust(graph.stat().st_size, b"\xff"))
    check()
    assert not graph.exists()


def test_what_a_full_graph_has_no_room_for_is_found_by_its_signs(root, monkeypatch, asked):
    monkeypatch.setattr(hnsw, "CAPACITY", 500)
    monkeypatch.setattr(neighbours, "_LEAST_BY_SIGNS", 300)
    compared, distances = [], QuerySigns.distances
    monkeypatch.setattr(
        QuerySigns, "distances", lambda *both: compared.append(1) or distances(*both)
    )
    chance = random.Random(0)
    write(root, {f"m{n}.py": methods(chance, 100) for n in range(25)})
    with opened(root, fill_graph=True) as workspace:
        assert recall(workspace, root) > 0.98
        assert set(asked) == {(500, 256)}
        assert len(compared) >= len(asked)
        assert workspace.status().graph_pending == 0

        # Every label is gone from the workspace, and so the graph begins again.
        write(root, {f"m{n}.py": methods(chance, 100) for n in range(25)})
        workspace.reread()
        assert workspace.wait_until_ready(60, with_graph=True)
        view = workspace.view()
        assert np.count_nonzero(workspace._parts.graph.covered(view) & view.alive) >= 500
        assert recall(workspace, root) > 0.98
