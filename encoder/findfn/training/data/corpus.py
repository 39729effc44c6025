"""A corpus folder: one JSON-lines file of pairs for each project."""

import json
import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from findfn.base.drafts import drafted
from findfn.base.errors import FindfnError
from findfn.base.pool import Crash, Pool
from findfn.parsing.languages import detect
from findfn.parsing.origin import origin_of_path
from findfn.parsing.words import split_words
from findfn.training.data.pairs import Pair, Questions, pairs_of_files
from findfn.training.data.rows import Row, read_rows, text_field, texts_field
from findfn.training.data.sources import SourceFile

# So that no one project's habits dominate.
MAX_PAIRS_PER_PROJECT = {"doc": 15_000, "definition": 5_000, "comment": 8_000, "question": 20_000}
_MAX_FILE_SIZE = 1_000_000
_FILES_PER_BATCH = 40
_PAIR_TEXTS = "kind description language path container name summary words".split()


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
    seen: set[int] = set()
    pairs = [pair for found in results for pair in found if is_new(pair, seen)]
    random.Random(0).shuffle(pairs)
    return [
        pair
        for kind, most in MAX_PAIRS_PER_PROJECT.items()
        for pair in [pair for pair in pairs if pair.kind == kind][:most]
    ]


def is_new(pair: Pair, seen: set[int]) -> bool:
    """Whether neither its description nor its code is in `seen`, which grows."""
    keys = (hash(pair.description.lower()), hash((pair.kind, pair.name, pair.words)))
    if not seen.isdisjoint(keys):
        return False
    seen.update(keys)
    return True


def project_file(corpus: Path, name: str) -> Path:
    return corpus / f"{name.replace('/', '-')}.jsonl"


def write_project(corpus: Path, project: Project) -> None:
    """The first line describes the project, and each other line is a pair."""
    header = asdict(project)
    rows = [header, *header.pop("pairs")]
    corpus.mkdir(parents=True, exist_ok=True)
    with drafted(project_file(corpus, project.name)) as draft:
        draft.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def project_files(corpus: Path) -> list[Path]:
    """Held-out projects come last, so that their copy of a repeated pair is the one dropped."""
    headers = {path: read_project(path)[0] for path in corpus.glob("*.jsonl")}
    return sorted(headers, key=lambda path: (headers[path]["held_out"], headers[path]["name"]))


def read_project(path: Path) -> tuple[Row, Iterator[tuple[int, Pair]]]:
    """The header, and each pair with its offset."""
    _, header = next(read_rows(path, _read_header), (0, None))
    if header is None:
        raise FindfnError(f"{path} is empty")
    rows = read_rows(path, lambda row: None if row == header else read_pair(row))
    return header, ((offset, pair) for offset, pair in rows if pair)


def read_pair(row: Row) -> Pair:
    texts = {name: text_field(row, name) for name in _PAIR_TEXTS}
    return Pair(**texts, api=texts_field(row, "api"), source=text_field(row, "source", ""))


def read_corpus(corpus: Path) -> list[Project]:
    """Every project in memory, with no pair repeated."""
    seen: set[int] = set()
    projects = [
        Project(**header, pairs=[pair for _, pair in pairs if is_new(pair, seen)])
        for header, pairs in map(read_project, project_files(corpus))
    ]
    if not any(project.pairs for project in projects if not project.held_out):
        raise FindfnError(f"{corpus} holds no documented code to train on")
    return projects


def _read_header(row: Row) -> Row:
    if not isinstance(row.get("held_out"), bool):
        raise ValueError("the first row must describe a project, and held_out is missing")
    names = ("name", "version", "licence")
    return {**{name: text_field(row, name) for name in names}, "held_out": row["held_out"]}
