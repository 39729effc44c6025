"""A corpus folder: one JSON-lines file of pairs for each project."""

import json
import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from findfn.index.pool import Crash, Pool
from findfn.parsing.errors import FindfnError
from findfn.parsing.languages import detect
from findfn.parsing.origin import origin_of_path
from findfn.parsing.words import split_words
from findfn.training.pairs import Pair, Questions, pairs_of_files
from findfn.training.sources import SourceFile

# So that no one project's habits dominate.
MAX_PAIRS_PER_PROJECT = {"doc": 15_000, "comment": 8_000, "question": 20_000}
_MAX_FILE_SIZE = 1_000_000
_FILES_PER_BATCH = 40


@dataclass
class Project:
    name: str
    version: str
    licence: str
    held_out: bool
    pairs: list[Pair]


def collect_pairs(
    files: Iterable[SourceFile], leave_out: Collection[str], questions: Questions, pool: Pool
) -> list[Pair]:
    """The pairs of a project's product code."""
    wanted = (
        (path, read(), questions.get(str(path), {}))
        for path, size, read in files
        if size <= _MAX_FILE_SIZE
        and detect(path)
        and not origin_of_path(path)
        and not any(word in leave_out for word in split_words(str(path.parent)))
    )
    batches = []
    while batch := list(islice(wanted, _FILES_PER_BATCH)):
        batches.append(pool.submit(pairs_of_files, batch))
        # Wait for an earlier batch, so that the files read ahead stay few.
        if len(batches) > 2 * pool.size:
            batches[-2 * pool.size].result()
    results = [found for b in batches for found in b.result() if not isinstance(found, Crash)]
    pairs = list(distinct((pair for found in results for pair in found), set()))
    random.Random(0).shuffle(pairs)
    return [
        pair
        for kind, most in MAX_PAIRS_PER_PROJECT.items()
        for pair in [pair for pair in pairs if pair.kind == kind][:most]
    ]


def distinct(pairs: Iterable[Pair], seen: set[str]) -> Iterator[Pair]:
    """Drop the pairs whose description or code is in `seen`, which grows."""
    for pair in pairs:
        keys = (pair.description.lower(), f"{pair.kind} {pair.name} {pair.words}")
        if seen.isdisjoint(keys):
            seen.update(keys)
            yield pair


def project_file(corpus: Path, name: str) -> Path:
    return corpus / f"{name.replace('/', '-')}.jsonl"


def write_project(corpus: Path, project: Project) -> None:
    """The first line describes the project, and each other line is a pair."""
    header = asdict(project)
    rows = [header, *header.pop("pairs")]
    corpus.mkdir(parents=True, exist_ok=True)
    target = project_file(corpus, project.name)
    draft = target.with_suffix(".partial")
    draft.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    draft.replace(target)


def read_corpus(corpus: Path) -> list[Project]:
    """Every project, with no pair repeated. A copy in a held-out project is the one dropped."""
    projects = sorted(
        map(_read_project, corpus.glob("*.jsonl")), key=lambda p: (p.held_out, p.name)
    )
    seen: set[str] = set()
    for project in projects:
        project.pairs = list(distinct(project.pairs, seen))
    if not any(project.pairs for project in projects if not project.held_out):
        raise FindfnError(f"{corpus} holds no documented methods to train on")
    return projects


def _read_project(path: Path) -> Project:
    header, *lines = path.read_text("utf-8-sig").rstrip().split("\n")
    number = 1
    try:
        project = Project(**json.loads(header), pairs=[])
        for line in lines:
            number += 1
            project.pairs.append(Pair(**json.loads(line)))
    except (ValueError, TypeError) as error:
        raise FindfnError(f"{path}:{number}: {error}") from error
    return project
