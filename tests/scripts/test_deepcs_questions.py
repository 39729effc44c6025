"""The pooling and the tables of benchmarks/deepcs_questions.py."""

import json

from deepcs_questions import tables, unjudged, write_unjudged
from support.files import write

RESULTS = {
    "One": [[["A.java:1", 1], ["A.java:2", 3]], [["A.java:1", 1]]],
    "Two": [[["A.java:2", 3], ["A.java:4", 4]], []],
}


def test_the_pool_has_each_unjudged_pair_once_and_tells_no_system_or_rank(tmp_path):
    judgements = {(1, "A.java:4"): False, (1, "A.java:1"): True}
    write(tmp_path, {"A.java": "void a() {}\nvoid b() {\n}\nvoid c() {}\n"})
    write_unjudged(tmp_path / "pool", unjudged(RESULTS, judgements), tmp_path, ["why", "how"])
    assert list(map(json.loads, (tmp_path / "pool").read_text().splitlines())) == [
        {"question": 1, "text": "why", "method": "A.java:2", "source": "void b() {\n}"},
        {"question": 2, "text": "how", "method": "A.java:1", "source": "void a() {}"},
    ]
    hits = [[f"A.java:{line}", line] for line in range(10)]
    assert unjudged({"One": [hits]}, {}) == unjudged({"Two": [hits[::-1]]}, {})


def test_the_tables_follow_the_judgements():
    relevant = {(1, "A.java:2"), (1, "A.java:4")}
    judgements = {(n, method): (n, method) in relevant for n, method, _ in unjudged(RESULTS, {})}
    lines = list(tables(RESULTS, judgements))
    assert lines[1:3] == [
        "| One | 0.00 | 0.50 | 0.50 | 0.00 | 0.10 | 0.05 | 0.25 |",
        "| Two | 0.50 | 0.50 | 0.50 | 0.50 | 0.20 | 0.10 | 0.50 |",
    ]
    assert [line.split() for line in lines[-3:-1]] == [["One", "2", "-"], ["Two", "1", "-"]]
