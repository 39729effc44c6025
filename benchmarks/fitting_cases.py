"""The queries in `fitting/`, each with its candidates and which of them are right."""

import json
import random
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from findfn.index.query import Query
from findfn.index.search.hits import hits_at
from findfn.index.search.order import Ranking
from findfn.index.search.plain import Plain
from findfn.index.search.scoring.shortlist import Shortlist
from findfn.index.search.stopwatch import Stopwatch
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from score import is_answer
from workspaces import unpack

SOURCES = sorted((Path(__file__).parent / "fitting").glob("*.source.json"))
FOLDS = 3
# Confidence must also hold in a project of a few files, where most words of a query are unknown.
SMALL_SIZES = (1, 5)
SMALL_FILE_BYTES = 12_000
FOREIGN_REPORTS = 4
NO_PINS = np.empty(0, np.intp)


@dataclass
class Case:
    fold: int
    kind: str
    # Whether it is in a few files of its project, and so serves only to fit confidence.
    is_small: bool
    shortlist: Shortlist
    # A row for each answer, and a column for each candidate.
    found: np.ndarray
    # The one-stage rankers' first ten hits, and which of those are right.
    plain: list[tuple[Plain, np.ndarray]]

    @property
    def right(self) -> np.ndarray:
        return self.found.any(0)


def description_cases() -> Iterator[Case]:
    for number, source in enumerate(SOURCES):
        root, rows = unpack(source).resolve(), rows_of(source, is_long=False)
        yield from cases_in(root, rows, number % FOLDS)
        for size in SMALL_SIZES:
            with tempfile.TemporaryDirectory() as folder:
                small = Path(folder).resolve()
                some = copy_some(root, small, rows, size)
                yield from cases_in(small, some, number % FOLDS, is_small=True)


def report_cases() -> Iterator[Case]:
    """People also paste a report without its title, and one about another project."""
    everyone = [row for source in SOURCES for row in rows_of(source, is_long=True)]
    for number, source in enumerate(SOURCES):
        if rows := rows_of(source, is_long=True):
            bodies = [row | {"query": row["query"].partition("\n")[2]} for row in rows[::3]]
            untitled = [row | {"kind": "untitled"} for row in bodies if query_of(row).is_long]
            others = random.Random(number).sample(everyone, FOREIGN_REPORTS)
            foreign = [absent(row) for row in others if row not in rows]
            yield from cases_in(unpack(source).resolve(), rows + untitled + foreign, number % FOLDS)


def rows_of(source: Path, is_long: bool) -> list[dict]:
    lines = (
        source.with_name(source.name.replace(".source.json", ".jsonl")).read_bytes().splitlines()
    )
    return [row for row in map(json.loads, lines) if query_of(row).is_long == is_long]


def query_of(row: dict) -> Query:
    return Query.parse({"query": row["query"], "verbatim": True})


def absent(row: dict) -> dict:
    return row | {"kind": "absent", "answers": []}


def copy_some(root: Path, small: Path, rows: list[dict], size: int) -> list[dict]:
    """Copy a few files. Gives the queries that they answer, and a few that they do not."""
    chance = random.Random(root.name + str(size))
    paths = sorted({answer["path"] for row in rows for answer in row["answers"]})
    paths.sort(key=lambda path: ((root / path).stat().st_size > SMALL_FILE_BYTES, chance.random()))
    for path in paths[:size]:
        (small / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / path, small / path)
    inside = [row for row in rows if any(a["path"] in paths[:size] for a in row["answers"])]
    outside = [row for row in rows if row not in inside]
    return [*inside[:8], *map(absent, chance.sample(outside, min(3, len(outside))))]


def cases_in(root: Path, rows: list[dict], fold: int, is_small: bool = False) -> Iterator[Case]:
    with Workspace([root], Settings()) as workspace:
        workspace.wait_until_ready()
        view = workspace.view()
        ranker = workspace.searcher().ranker(view)

        def found(ranking: Ranking, row: dict) -> np.ndarray:
            paths = {str(root / answer["path"]) for answer in row["answers"]}
            places = [at for at, unit in enumerate(ranking.ids) if view.owner(unit).file in paths]
            table = np.zeros((len(row["answers"]), len(ranking.ids)), bool)
            for place, hit in zip(places, hits_at(view, ranking, places, None), strict=True):
                location = hit.to_json(Path(hit.file).as_uri(), "utf16")
                table[:, place] = [
                    is_answer(location, a, row["kind"], root) for a in row["answers"]
                ]
            return table

        def plain(row: dict, name: str) -> tuple[Plain, np.ndarray]:
            _, ranking, fits = ranker.plain(
                replace(query_of(row), ranker=name), view.alive, NO_PINS
            )
            first = Ranking(ranking.ids[:10], ranking.scores[:10])
            return Plain(name, first, fits[:10]), found(first, row).any(0)

        for number, row in enumerate(rows):
            if shortlisted := ranker.shortlisted(query_of(row), view.alive, NO_PINS, Stopwatch()):
                head, shortlist, *_ = shortlisted
                # One in three is plenty for their few weights.
                plains = [plain(row, name) for name in ("semantic", "lexical") if number % 3 == 0]
                yield Case(fold, row["kind"], is_small, shortlist, found(head, row), plains)
