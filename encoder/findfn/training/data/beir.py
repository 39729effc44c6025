"""A data set in the BEIR layout: `corpus.jsonl`, `queries.jsonl` and the judgements."""

import re
from collections.abc import Sequence
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.encoder.readers import plain_tokens
from findfn.parsing.languages import LANGUAGE_NAMES
from findfn.parsing.snippets.snippet import Snippet, first_method
from findfn.training.data.exam import Candidate, Exam
from findfn.training.data.rows import Row, read_lines, read_rows, text_field

_CORPUS, _QUERIES = "corpus.jsonl", "queries.jsonl"
_GUESSED_FROM = 30


def is_beir(folder: Path) -> bool:
    return (folder / _CORPUS).is_file() and (folder / _QUERIES).is_file()


def read_exam(folder: Path, split: str, language: str | None, filters: bool) -> Exam:
    """A query with no right answer in the judgements is not asked."""
    documents, queries = _texts(folder / _CORPUS), _texts(folder / _QUERIES)
    language = language or _guess_language(list(documents.values()), folder)
    exam = Exam(filters)
    for key, source in documents.items():
        exam.add_candidate(key, Candidate(source, language))
    answers: dict[str, set[int]] = {}

    def judge(line: str) -> None:
        fields = [field.strip(' "') for field in line.split("\t")]
        if len(fields) != 3:
            raise ValueError("expected a query's id, a document's id and a score, between tabs")
        query, document, score = fields
        if score.lower() == "score":
            return
        if query not in queries:
            raise ValueError(f"{_QUERIES} has no query {query!r:.200}")
        if not re.fullmatch(r"-?\d+(?:\.\d*)?", score):
            raise ValueError(f"the score must be a number, not {score!r:.200}")
        number = exam.number_of(document)
        if float(score) > 0:
            answers.setdefault(query, set()).add(number)

    judgements = folder / "qrels"
    list(
        read_lines(
            judgements / f"{split}.tsv" if judgements.is_dir() else folder / "qrels.tsv", judge
        )
    )
    for query, numbers in answers.items():
        exam.add_query(queries[query], plain_tokens(queries[query]), sorted(numbers))
    return exam


def _texts(path: Path) -> dict[str, str]:
    texts: dict[str, str] = {}

    def add(row: Row) -> None:
        key = str(row["_id"]) if type(row.get("_id")) is int else text_field(row, "_id")
        if key in texts:
            raise ValueError(f"an earlier row has the _id {key!r:.200} too")
        texts[key] = text_field(row, "text")

    list(read_rows(path, add))
    return texts


def _guess_language(sources: Sequence[str], folder: Path) -> str:
    """The one in which the most documents of a sample are methods that parse."""
    sample = sources[:: max(1, len(sources) // _GUESSED_FROM)]

    def fitting(language: str) -> int:
        snippets = (Snippet(source, language) for source in sample)
        return sum(each.parses and bool(first_method(each.file(), language)) for each in snippets)

    language = max(LANGUAGE_NAMES, key=fitting)
    if 2 * fitting(language) <= len(sample):
        raise FindfnError(f"cannot tell the language of the code in {folder}; give --language")
    return language
