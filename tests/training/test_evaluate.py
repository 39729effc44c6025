"""The metrics, the filters, the published layouts, and `findfn evaluate`."""

import json
import subprocess
import sys
from statistics import fmean

import numpy as np
import pytest
import pytrec_eval

from findfn.base.errors import FindfnError
from findfn.training.dataset import Corpus
from findfn.training.evaluation import read_exam
from findfn.training.metrics import ranks_of, summary
from support.files import run_findfn
from support.training import row, write_published, write_rows

RUBY = {
    "send an email receipt": "def send_receipt(order)\n  Mailer.deliver(order.email)\nend",
    "hash a password with salt": "def hash_password(text, salt)\n  Digest.hexdigest(text + salt)\nend",
    "shrink a picture": "def resize_image(image)\n  image.scale(0.5)\nend",
    # Only its comment would give it away.
    "count the zebras": "def f(x)\n  # count the zebras\n  x.y\nend",
}


@pytest.fixture
def beir(tmp_path):
    folder = tmp_path / "beir"
    for name, texts in (("corpus", RUBY.values()), ("queries", [*RUBY, "never judged"])):
        rows = ({"_id": f"{name[0]}{n}", "text": text} for n, text in enumerate(texts))
        write_rows(folder / f"{name}.jsonl", rows)
    judged = "".join(f"q{n}\tc{n}\t1\n" for n in range(4))
    (folder / "qrels.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judged}q0\tc1\t0\n")
    return folder


def test_the_metrics_are_those_of_trec_eval():
    chance = np.random.default_rng(0)
    scores = chance.normal(size=(300, 1500)).astype(np.float32)
    answers = [chance.choice(1500, chance.integers(1, 5), replace=False).tolist() for _ in scores]
    for own, right in zip(scores, answers, strict=True):
        own[right] += chance.choice([-2, 0, 2, 3])
    judged = {str(q): dict.fromkeys(map(str, right), 1) for q, right in enumerate(answers)}
    run = {
        str(q): {str(at): float(own[at]) for at in (-own).argsort()[:1000]}
        for q, own in enumerate(scores)
    }
    measures = {"recip_rank", "P.1,5,10", "success.1,5,10"}
    theirs = pytrec_eval.RelevanceEvaluator(judged, measures).evaluate(run).values()
    names = {"MRR": "recip_rank"}
    for k in (1, 5, 10):
        names |= {f"Precision@{k}": f"P_{k}", f"SuccessRate@{k}": f"success_{k}"}
    expected = {ours: fmean(query[name] for query in theirs) for ours, name in names.items()}
    firsts = [1 / query["recip_rank"] if query["recip_rank"] else np.inf for query in theirs]
    assert np.inf in firsts
    ranks = [ranks_of(*query) for query in zip(scores, answers, strict=True)]
    assert summary(ranks) == pytest.approx({**expected, "FRank": np.median(firsts)})


def test_ties_and_missing_scores_never_help():
    assert ranks_of(np.zeros(5), [0, 1]) == [4, 5]
    assert ranks_of(np.array([-np.inf, 1, np.nan]), [0, 2]) == []
    assert summary([[], [], [1]])["FRank"] is None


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


@pytest.mark.parametrize("ranker", ["hybrid", "lexical", "semantic"])
def test_each_ranker_is_scored_without_the_comments(beir, cache, ranker):
    result = run_findfn(beir, "evaluate", ".", "--ranker", ranker, "--json")
    measures = json.loads(result.stdout)
    assert (measures["queries"], measures["candidates"]) == (4, 4)
    # The lexical ranker finds neither the picture nor the zebras.
    assert measures["MRR"] == 0.5 if ranker == "lexical" else measures["MRR"] > 0.75
    assert not cache.exists()


def test_code_that_is_nested_too_deeply_to_index_does_not_stop_a_run(tmp_path):
    nested = "".join(" " * depth + "def f():\n" for depth in range(40)) + " " * 40 + "mail.send()"
    write_published(tmp_path, {"send the mail": nested, "add two numbers": "def add(a, b): a + b"})
    result = run_findfn(tmp_path, "evaluate", ".", "--ranker", "semantic", "--json")
    assert json.loads(result.stdout)["MRR"] == 1


def test_evaluating_needs_no_training_package_and_can_keep_comments(beir):
    without = "import sys; sys.modules.update(torch=None, tokenizers=None, onnx=None)"
    command = [sys.executable, "-c", f"{without}; from findfn.cli.main import main; main()"]
    command += ["evaluate", beir, "--ranker", "lexical", "--keep-comments"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "MRR 0.750" in result.stdout and "Precision@5 0.150" in result.stdout, result.stderr
