"""`findfn evaluate`: rank a data set's whole pool for each of its queries. Needs no torch."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.base.errors import FindfnError
from findfn.base.system import usable_cores
from findfn.encoder.embedder import dot_products
from findfn.encoder.folder import ModelFolder
from findfn.encoder.loading import load_embedder
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from findfn.parsing.snippets.snippet import Snippet, extension_of
from findfn.training.data import beir, codesearchnet
from findfn.training.data.exam import Candidate, Exam
from findfn.training.data.filters import report
from findfn.training.data.pairs import pair_of_source
from findfn.training.metrics import DEPTH, ranks_of, summary
from findfn.training.progress import shown

# Gives a query's score for every candidate.
Scorer = Callable[[str], NDArray[np.float32]]

_EMBEDDED_TOGETHER = 256
# No word is this long, so a file's name tells a ranker nothing.
_FILE_NAME_DIGITS = 41


def read_exam(folder: Path, split: str, language: str | None, filters: bool) -> Exam:
    if beir.is_beir(folder):
        exam = beir.read_exam(folder, split, language, filters)
    elif (folder / codesearchnet.CODEBASE).is_file():
        exam = codesearchnet.read_exam(folder, split, language, filters)
    else:
        raise FindfnError(
            f"{folder} has neither codebase.jsonl, nor corpus.jsonl and queries.jsonl"
        )
    if not exam.queries:
        raise FindfnError(f"{folder} has {report(0, 'queries to ask', exam.dropped)}")
    return exam


def evaluate(exam: Exam, model: Path, ranker: str, keep_comments: bool) -> dict[str, Any]:
    """The measures, and the speeds in processor time."""
    opened: AbstractContextManager[Scorer] = (
        _exact_scorer(exam.candidates, model, keep_comments)
        if ranker == "semantic"
        else _workspace_scorer(exam.candidates, model, keep_comments, ranker)
    )
    began = _processor_seconds()
    with opened as score:
        indexed = time.process_time()
        ranks = [
            ranks_of(score(query), answers)
            for query, answers in zip(shown(exam.queries, "Queries"), exam.answers, strict=True)
        ]
        searching = time.process_time() - indexed
    indexing = _processor_seconds() - began - searching
    return {
        "queries": len(exam.queries),
        "candidates": len(exam.candidates),
        "dropped": dict(exam.dropped),
        **summary(ranks),
        "methodsPerSecond": len(exam.candidates) / max(indexing, 0.01),
        "msPerQuery": 1000 * searching / len(exam.queries),
    }


@contextmanager
def _exact_scorer(
    candidates: Sequence[Candidate], model: Path, keep_comments: bool
) -> Iterator[Scorer]:
    """The model's own similarity, with nothing approximate."""
    embedder = load_embedder(ModelFolder(model))
    # Loads the graph, so that the first query's time is like any other's.
    embedder.embed_query("a trial run")
    inputs = [embedder.read(pair_of_source(*each, keep_comments).unit) for each in candidates]
    starts = range(0, len(inputs), _EMBEDDED_TOGETHER)
    threads = ThreadPoolExecutor(usable_cores())
    try:
        parts = [
            threads.submit(embedder.embed_code, inputs[at : at + starts.step]) for at in starts
        ]
        vectors = np.concatenate([part.result() for part in shown(parts, "Candidates")])
    finally:
        threads.shutdown(cancel_futures=True)
    yield lambda query: dot_products(vectors, embedder.embed_query(query))


@contextmanager
def _workspace_scorer(
    candidates: Sequence[Candidate], model: Path, keep_comments: bool, ranker: str
) -> Iterator[Scorer]:
    """The product itself, over a folder with a file for each candidate."""
    with tempfile.TemporaryDirectory() as scratch, _cache_in(Path(scratch, "cache")):
        root = Path(scratch, "pool").resolve()
        root.mkdir()
        for number, (source, language) in enumerate(candidates):
            file = root / f"{number:0{_FILE_NAME_DIGITS}}{extension_of(language)}"
            file.write_bytes(Snippet(source, language).file(keep_comments).encode())
        with Workspace([root], Settings(model=model)) as workspace:
            workspace.wait_until_ready()
            # The class that a method needs in order to parse is a unit too, and no candidate.
            # A pool that is mostly scripts or types is searched whole.
            is_of_methods = 2 * workspace.status().methods > len(candidates)
            kinds = (("method",),) if is_of_methods else ()

            def score(query: str) -> NDArray[np.float32]:
                hits = workspace.search(Query(" ".join(query.split()), DEPTH, ranker, kinds=kinds))
                order = list(dict.fromkeys(int(Path(hit.file).stem) for hit in hits))
                scores = np.full(len(candidates), -np.inf, np.float32)
                scores[order] = -np.arange(len(order))
                return scores

            yield score


@contextmanager
def _cache_in(folder: Path) -> Iterator[None]:
    before = os.environ.get("FINDFN_CACHE_DIR", "")
    os.environ["FINDFN_CACHE_DIR"] = str(folder)
    try:
        yield
    finally:
        os.environ["FINDFN_CACHE_DIR"] = before


def _processor_seconds() -> float:
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])
