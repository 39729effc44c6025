"""A corpus folder: one JSON-lines file of documented methods for each project."""

import json
import random
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from findfn.index.pool import Crash, Pool
from findfn.index.worker import time_limit
from findfn.parsing.errors import FindfnError, SkippedFileError
from findfn.parsing.files import parse_file
from findfn.parsing.languages import detect
from findfn.parsing.method import Method
from findfn.parsing.origin import origin_of_path
from findfn.parsing.words import split_words
from findfn.training.sources import SourceFile

# So that no one project's habits dominate.
MAX_PAIRS_PER_PROJECT = 20_000
_MAX_FILE_SIZE = 1_000_000
_FILES_PER_BATCH = 40
_NOT_A_DESCRIPTION = re.compile(
    r"^\W*(?:todo|fixme|xxx|hack|note|see|deprecated|copyright|licen[sc]ed?|overrid\w+|inheritdoc)\b"
    r"|https?:|[;{}=]|\binherit",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Pair:
    """A method and the first sentence of its doc."""

    language: str
    path: str
    container: str
    name: str
    api: list[str]
    tokens: list[str]
    description: str


@dataclass
class Project:
    name: str
    version: str
    licence: str
    held_out: bool
    pairs: list[Pair]


def collect_pairs(
    files: Iterable[SourceFile], leave_out: Collection[str], pool: Pool
) -> list[Pair]:
    """The documented methods of a project's product code."""
    wanted = (
        (path, read())
        for path, size, read in files
        if size <= _MAX_FILE_SIZE
        and detect(path)
        and not origin_of_path(path)
        and not any(word in leave_out for word in split_words(str(path.parent)))
    )
    batches = []
    while batch := list(islice(wanted, _FILES_PER_BATCH)):
        batches.append(pool.submit(_pairs_of_files, batch))
        # Wait for an earlier batch, so that the files read ahead stay few.
        batches[max(0, len(batches) - 2 * pool.size)].result()
    results = [
        pairs for batch in batches for pairs in batch.result() if not isinstance(pairs, Crash)
    ]
    pairs = list(distinct((pair for pairs in results for pair in pairs), set()))
    return random.Random(0).sample(pairs, min(len(pairs), MAX_PAIRS_PER_PROJECT))


def distinct(pairs: Iterable[Pair], seen: set[str]) -> Iterator[Pair]:
    """Drop the pairs whose description or code is in `seen`, which grows."""
    for pair in pairs:
        keys = (pair.description.lower(), " ".join([pair.name, *pair.tokens]))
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


def _pairs_of_files(files: list[tuple[PurePosixPath, bytes]]) -> list[list[Pair]]:
    return [list(_pairs_of_file(path, data)) for path, data in files]


def _pairs_of_file(path: PurePosixPath, data: bytes) -> Iterator[Pair]:
    try:
        with time_limit():
            language, origin, methods = parse_file(path, data)
    except SkippedFileError:
        return
    for method in methods:
        if not origin and not method.is_test and method.tokens and (text := _description(method)):
            tokens = list(method.tokens)[:128]
            yield Pair(
                language, str(path), method.container, method.name, method.api[:48], tokens, text
            )


def _description(method: Method) -> str:
    # Go and C docs open with the function's name, which would give the answer away.
    first, _, rest = method.summary.partition(" ")
    text = rest.lstrip("-: ") if first.rstrip(":()") == method.name else method.summary
    is_prose = 3 <= len(text.split()) <= 40 and text.isascii()
    return text if is_prose and not _NOT_A_DESCRIPTION.search(text) else ""
