"""The published layouts, and their filters."""

import json
import tracemalloc

import pytest

from findfn.base.errors import FindfnError
from findfn.training.data.dataset import Corpus
from findfn.training.evaluation import read_exam
from support.training import RUBY, row, write_published, write_rows


def test_each_filter_counts_what_it_drops(tmp_path):
    good = "def f(x):\n    return x"
    kept = ["adds two numbers", "word " * 256, "true if a < b and b > c", "makes an http request"]
    dropped = ["too short", "word " * 257, "see https : // example . com", "an <img src=x> here"]
    dropped += ["the < code > name < / code > field", "计算 两个 数字"]
    functions = {**dict.fromkeys(kept + dropped, good), "has broken code": "def f(:"}
    expected = {
        "fewer than 3 tokens": 1,
        "more than 256 tokens": 1,
        "markup or a link": 3,
        "not English": 1,
        "code does not parse": 1,
    }
    folder = write_published(tmp_path, functions)
    exam = read_exam(folder, "test", None, filters=True)
    assert (exam.dropped, exam.answers, len(exam.candidates)) == (
        expected,
        [[0], [1], [2], [3]],
        11,
    )
    assert len(read_exam(folder, "test", None, filters=False).queries) == 11
    (folder / "valid.jsonl").unlink()
    survey, places = Corpus(folder).survey()
    assert (survey.dropped, len(places)) == (expected, 4)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"url": ', "not JSON"),
        (b"[1]", "a row must be a JSON object"),
        (b'{"url": "\xe9"}', "the line is not UTF-8"),
        (
            json.dumps({**row(0, "", "x"), "docstring_tokens": "a b"}).encode(),
            "docstring_tokens must be a list",
        ),
        (json.dumps(row(99, "has no answer", "")).encode(), ".*(no candidate has|has no row with)"),
    ],
)
def test_a_malformed_row_is_named_by_file_and_line(tmp_path, line, message):
    folder = write_published(tmp_path)
    with (folder / "valid.jsonl").open("ab") as file:
        file.write(b"\n" + line)
    for read in (lambda: read_exam(folder, "valid", None, True), Corpus(folder).survey):
        with pytest.raises(FindfnError, match=f"valid.jsonl:12: {message}"):
            read()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("q0 c0 1", "between tabs"),
        ("q9\tc0\t1", "no query 'q9'"),
        ("q0\tc9\t1", "'c9'"),
        ("q0\tc0\tyes", "'yes'"),
    ],
)
def test_a_malformed_judgement_is_named_by_file_and_line(beir, line, message):
    with (beir / "qrels.tsv").open("a") as file:
        file.write(line)
    with pytest.raises(FindfnError, match=f"qrels.tsv:7: .*{message}"):
        read_exam(beir, "test", None, True)


def test_beir_reads_the_same_as_windows_saves_it_and_with_a_folder_of_splits(beir):
    plain = vars(read_exam(beir, "test", None, True))
    assert (plain["queries"], plain["answers"]) == (list(RUBY), [[0], [1], [2], [3]])
    assert plain["candidates"][0].language == "ruby"
    for path in beir.iterdir():
        path.write_text(path.read_text() + "\n", "utf-8-sig", newline="\r\n")
    (beir / "qrels").mkdir()
    (beir / "qrels.tsv").rename(beir / "qrels/dev.tsv")
    assert vars(read_exam(beir, "dev", None, True)) == plain


def test_a_corpus_stays_on_disk(tmp_path):
    code = 'def f():\n    return "' + "x" * 10_000 + '"'
    write_rows(tmp_path / "train.jsonl", (row(n, f"gives text {n}", code) for n in range(2000)))
    tracemalloc.start()
    corpus = Corpus(tmp_path)
    pairs, _ = corpus.pairs(*corpus.survey())
    assert sum(len(pair.source) for pair in pairs.sample()) > 20_000_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000 and pairs[1999].description == "gives text 1999"
