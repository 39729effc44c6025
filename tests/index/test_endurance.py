"""Weeks of branch switches and saves leave the index no larger and no less exact."""

import gc
import random
import sys
import tracemalloc

import numpy as np
import pytest

from findfn.index.query import Query
from support.files import write
from support.index import opened

WORDS = "file mail date key user cache image socket price order token lock queue page font".split()
VERBS = "read send parse hash load drop copy check sort merge".split()


def methods(chance, count):
    names = (f"{chance.choice(VERBS)}_{'_'.join(chance.sample(WORDS, 3))}" for _ in range(count))
    return "".join(
        f"def {name}(x):\n    {chance.choice(WORDS)}.{chance.choice(VERBS)}(x)\n" for name in names
    )


def recall(workspace):
    """The share of the exact ten nearest that the graph offers, around the much-edited file too."""
    catalog, graph = workspace._parts.catalog, workspace._parts.graph
    live = np.flatnonzero(catalog["alive"])
    shares = []
    for vector in catalog.vectors(live[::-20]):
        exact = live[np.argsort(-catalog.cosines(live, vector))[:10]]
        shares.append(np.isin(exact, catalog.slots_of(graph.nearest(vector, 400))).mean())
    return np.mean(shares)


def test_50_branch_switches_and_1000_saves(root, cache):
    chance = random.Random(0)
    branches = [{f"m{n}.py": methods(chance, 30) for n in range(20)} for _ in range(2)]
    write(root, branches[0] | {f"same{n}.py": methods(chance, 30) for n in range(20)})
    disk, memory, recalls = [], [], []
    with opened(root, fill_graph=True) as workspace:

        def change(files):
            write(root, files)
            workspace.inbox.changed([str(root / name) for name in files])
            assert workspace.wait_until_ready(60, with_graph=True)

        recalls.append(recall(workspace))
        tracemalloc.start()
        for switch in range(1, 51):
            change(branches[switch % 2])
            for _ in range(20):
                change({"draft.py": methods(chance, 1)})
            disk.append(sum(file.stat().st_size for file in cache.glob("*/*")))
            memory.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        recalls.append(recall(workspace))
        assert workspace.status().embedded <= 1800 + 1000
        assert len(workspace._parts.graph) < 1.25 * workspace.status().methods + 250
    print(
        f"disk {max(disk[10:30])} then {max(disk[30:])}, memory {max(memory[10:30])} then {max(memory[30:])}, recall {recalls}"
    )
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


def test_a_large_workspace_has_a_narrower_graph_that_is_saved_with_its_frame(
    root, cache, monkeypatch
):
    def check(workspace):
        assert workspace._parts.graph._network._index.dim == 160
        assert recall(workspace) > 0.98

    monkeypatch.setattr(network, "_LARGE", 1000)
    chance = random.Random(0)
    write(root, {f"m{n}.py": methods(chance, 100) for n in range(20)})
    with opened(root, fill_graph=True) as workspace:
        check(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(network.Network, "add", lambda *_, **__: pytest.fail("built again"))
        with opened(root, fill_graph=True) as workspace:
            check(workspace)
    (frame,) = cache.glob("*/*.frame")
    frame.write_bytes(bytes(frame.stat().st_size))
    with opened(root, fill_graph=True) as workspace:
        check(workspace)
