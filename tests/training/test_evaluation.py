"""`findfn evaluate`."""

import json
import subprocess
import sys

import pytest

from findfn.encoder.folder import BUNDLED
from findfn.training.evaluation import evaluate, read_exam
from support.files import run_findfn
from support.training import write_beir, write_published


@pytest.mark.parametrize("ranker", ["hybrid", "lexical", "codehow", "semantic"])
def test_each_ranker_is_scored_without_the_comments(beir, cache, ranker):
    result = run_findfn(beir, "evaluate", ".", "--ranker", ranker, "--json")
    measures = json.loads(result.stdout)
    assert (measures["queries"], measures["candidates"]) == (4, 4)
    # Words alone find neither the picture nor the zebras.
    assert measures["MRR"] == 0.5 if ranker in ("lexical", "codehow") else measures["MRR"] > 0.75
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


def lexical_mrr(folder, language, documents):
    exam = read_exam(write_beir(folder, documents), "test", language, filters=False)
    return evaluate(exam, BUNDLED, "lexical", keep_comments=False)["MRR"]


def test_a_method_is_not_found_by_the_class_that_it_needs_in_order_to_parse(tmp_path):
    documents = {
        "send the receipt": "void sendReceipt() { mail.deliver(); }",
        "zebra stripes": "int zebraStripes = 3;\nvoid f() { g(); }",
    }
    assert lexical_mrr(tmp_path, "java", documents) == 0.5


def test_a_pool_of_scripts_is_searched_whole(tmp_path):
    documents = {"send the receipt": "mail.send(receipt)", "count zebras": "print(count(zebras))"}
    assert lexical_mrr(tmp_path, "python", documents) == 1
