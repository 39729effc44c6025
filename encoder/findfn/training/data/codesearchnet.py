"""The `train`, `valid`, `test` and `codebase.jsonl` files that GraphCodeBERT published."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from findfn.parsing.languages import canonical_name, detect
from findfn.parsing.snippets.snippet import Snippet
from findfn.training.data.exam import Candidate, Exam
from findfn.training.data.filters import reason_to_drop
from findfn.training.data.pairs import Pair, pair_of_source
from findfn.training.data.rows import Row, read_rows, row_at, text_field, texts_field

TRAIN, VALID, CODEBASE = "train.jsonl", "valid.jsonl", "codebase.jsonl"


def is_training_folder(folder: Path) -> bool:
    """A project of findfn's own may be called `train` too, but its first row is a header."""
    path = folder / TRAIN
    return path.is_file() and "held_out" not in next(read_rows(path, dict), (0, {}))[1]


def training_files(folder: Path) -> list[Path]:
    return [path for path in (folder / TRAIN, folder / VALID) if path.exists()]


def header(path: Path) -> Row:
    return {"name": path.name, "version": "", "licence": "", "held_out": path.name == VALID}


def language_of(row: Row, path: Path, default: str | None = None) -> str:
    """From the row's `language`, else its URL, else the folder's name."""
    if named := text_field(row, "language", ""):
        if language := canonical_name(named):
            return language
        raise ValueError(f"findfn cannot parse the language {named!r}")
    by_url = detect(PurePosixPath(text_field(row, "url", "").partition("#")[0]))
    if language := by_url.name if by_url else default or canonical_name(path.resolve().parent.name):
        return language
    raise ValueError("language is missing, and neither the url nor the folder's name gives it")


def kept_rows(path: Path, dropped: Counter[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """The offset and group of each row that passes the filters."""

    def judge(row: Row) -> tuple[str | None, str]:
        snippet = Snippet(_source(row, path), language_of(row, path))
        return reason_to_drop(texts_field(row, "docstring_tokens"), snippet), str(row.get("repo"))

    for offset, (reason, repository) in read_rows(path, judge):
        if reason:
            dropped[reason] += 1
        else:
            yield offset, (repository, "doc")


def read_pair(row: Row, path: Path) -> Pair:
    pair = pair_of_source(_source(row, path), language_of(row, path))
    return replace(pair, kind="doc", description=" ".join(row["docstring_tokens"]))


def read_exam(folder: Path, split: str, language: str | None, filters: bool) -> Exam:
    """A query's answer is the candidate with its URL."""
    codebase, exam = folder / CODEBASE, Exam(filters)

    def add_candidate(row: Row) -> None:
        source = text_field(row, "original_string")
        candidate = Candidate(source, language_of(row, codebase, language))
        exam.add_candidate(text_field(row, "url"), candidate)

    def add_query(row: Row) -> None:
        tokens = texts_field(row, "docstring_tokens")
        exam.add_query(" ".join(tokens), tokens, [exam.number_of(text_field(row, "url"))])

    for path, add in ((codebase, add_candidate), (folder / f"{split}.jsonl", add_query)):
        list(read_rows(path, add))
    return exam


def _source(row: Row, path: Path) -> str:
    """The published queries have their code blanked. It is in the codebase, under the same URL."""
    if source := text_field(row, "original_string"):
        return source
    codebase, url = path.with_name(CODEBASE), text_field(row, "url")
    offsets = _offsets(codebase, codebase.stat().st_mtime_ns) if codebase.exists() else {}
    if url not in offsets:
        raise ValueError(f"original_string is empty, and {CODEBASE} has no row with this url")
    return text_field(row_at(codebase, offsets[url]), "original_string")


@lru_cache(maxsize=1)
def _offsets(codebase: Path, version: int) -> dict[str, int]:
    return {url: offset for offset, url in read_rows(codebase, lambda row: text_field(row, "url"))}
