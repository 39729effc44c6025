"""Ranked output on a small fixed project, against the output that is committed.

After a change that is meant to move hits, write it anew and read the diff:

    UPDATE_GOLDEN=1 pytest tests/index/search/test_golden.py
"""

import os
import tomllib
from pathlib import Path
from statistics import mean

import pytest

from support.files import RANKING_PROJECT, write
from support.index import opened, search

DATA = Path(__file__).parents[2] / "data/ranking"
GOLDEN = DATA / "golden.txt"
STYLES = tomllib.loads((DATA / "queries.toml").read_text("utf-8"))
ANSWERS = {query: answer for style in STYLES.values() for query, answer in style.items()}
MRR_FLOOR = 0.9
TOP = 3
# Processors round the models' arithmetic differently, so hits with scores this close may swap.
NEAR_TIE = 0.5


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """For each query, the score of each hit by its `path: title`, best first."""
    folder = tmp_path_factory.mktemp("golden").resolve()
    # Where it lies, all of the project would count as tests.
    write(root := folder / "project", RANKING_PROJECT)

    def label(hit):
        return f"{Path(hit.file).relative_to(root).as_posix()}: {hit.title}"

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDFN_CACHE_DIR", str(folder / "cache"))
        with opened(root) as workspace:
            return {
                query: {label(hit): hit.score for hit in search(workspace, query)}
                for query in ANSWERS
            }


def write_golden(results):
    """Each query, its top hits and any near-ties with the last, and how far each trails the first."""
    paragraphs = []
    for query, hits in results.items():
        scores = list(hits.values())
        cut = scores[TOP - 1] - NEAR_TIE
        lines = [f"{scores[0] - score:7.2f}  {hit}\n" for hit, score in hits.items() if score > cut]
        paragraphs.append("".join([f"{query}\n", *lines]))
    GOLDEN.write_text("\n".join(paragraphs), "utf-8", newline="\n")


def read_golden():
    paragraphs = map(str.splitlines, GOLDEN.read_text("utf-8").split("\n\n"))
    return {
        query: {hit: float(gap) for gap, hit in (line.split(maxsplit=1) for line in lines)}
        for query, *lines in paragraphs
    }


def agrees(hits, gaps):
    """Each top place has the hit that was recorded there, or a near-tie of that one."""
    places = list(zip(hits, gaps.values(), strict=False))[:TOP]
    return len(places) == TOP and all(
        hit in gaps and abs(gaps[hit] - gap) <= NEAR_TIE for hit, gap in places
    )


def reciprocal_rank(hits, answer):
    titles = (hit.partition(": ")[2].rpartition(" > ")[2] for hit in hits)
    return next((1 / rank for rank, title in enumerate(titles, 1) if title == answer), 0)


def test_the_top_hits_are_the_committed_ones(results):
    if os.environ.get("UPDATE_GOLDEN"):
        write_golden(results)
    golden = read_golden()
    assert list(golden) == list(results)
    moved = [query for query, hits in results.items() if not agrees(hits, golden[query])]
    assert {q: list(results[q])[:TOP] for q in moved} == {q: list(golden[q])[:TOP] for q in moved}


def test_mrr_stays_above_its_floor(results):
    ranks = {query: reciprocal_rank(results[query], answer) for query, answer in ANSWERS.items()}
    assert mean(ranks.values()) >= MRR_FLOOR, {q: rank for q, rank in ranks.items() if rank < 1}
