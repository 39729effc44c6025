"""How sure a search is, how far it spreads, and what it says of its reasons."""

from statistics import mean

import pytest

from support.files import RANKING_PROJECT
from support.index import search

STEPS = "start resume pause cancel finish size name state owner chunk retry progress".split()
FILES = {
    **RANKING_PROJECT,
    "uploads/upload.py": "class Upload:\n"
    + "".join(
        f"    def upload_{step}(self):\n        return self.upload.{step}\n" for step in STEPS
    ),
    "uploads/views.py": "def receive(request):\n    for part in request.files:\n        store_upload(part)\n",
    "uploads/scanning.py": "def scan(upload):\n    return antivirus.check(upload.temporary_path)\n",
    "uploads/quota.py": "def check_quota(user, upload):\n    return user.used + upload.bytes < LIMIT\n",
    "web/dropzone.js": "function onDrop(event) {\n  startUpload(event.dataTransfer.files);\n}\n",
}
PRESENT = [
    "give a customer their money back",
    "closest station",
    "try again with growing delays",
    "convert hex string to bytes",
    "haversine",
]
ABSENT = [
    "decode a jpeg photograph's exif orientation",
    "compile a shader for the gpu",
    "sign in with a fingerprint sensor",
    "translate the page into french",
    "matrix eigenvalues",
]


def files(hits):
    return {hit.file.rpartition("/")[2] for hit in hits}


@pytest.mark.parametrize("query", PRESENT)
def test_what_is_there_is_likely(workspace, query):
    hits = search(workspace, query)
    assert hits[0].confidence > 0.4 > hits[-1].confidence >= 0
    assert not any(hit.no_close_match for hit in hits)


@pytest.mark.parametrize("query", ABSENT)
def test_what_is_not_there_has_no_close_match_and_still_a_list(workspace, query):
    hits = search(workspace, query)
    assert [hit.no_close_match for hit in hits] == [True] * 10
    assert hits[0].confidence < 0.25


@pytest.mark.parametrize("ranker", ["semantic", "lexical", "codehow"])
def test_the_plain_rankers_have_a_confidence_too(workspace, ranker):
    def sureness(queries):
        return mean(h.confidence for q in queries for h in search(workspace, q, ranker=ranker)[:1])

    assert sureness(PRESENT) > 2 * sureness(ABSENT)


def test_the_limit_changes_no_hit(workspace):
    assert search(workspace, ABSENT[0], limit=1) == search(workspace, ABSENT[0], limit=200)[:1]


def test_a_broad_question_is_spread_over_the_files_that_matter(workspace):
    hits = search(workspace, "how are uploads handled")
    assert files(hits) >= {"upload.py", "views.py", "scanning.py", "quota.py", "dropzone.js"}
    assert not hits[0].no_close_match


def test_a_narrow_query_stays_in_its_file(workspace):
    assert files(search(workspace, "pause, resume or cancel an upload", limit=3)) == {"upload.py"}


def test_an_explanation_names_each_stage_and_moves_nothing(workspace):
    hits = search(workspace, "how are uploads handled", explain=True)
    reasons, milliseconds = hits[0].explanation
    assert [reason.partition(":")[0] for reason in reasons] == [
        "evidence",
        "rerankers",
        "spread over files",
    ]
    assert "place 1 " in reasons[-1]
    assert {"first stage", "evidence", "scorers and rerankers"} <= milliseconds.keys()
    plain = search(workspace, "how are uploads handled")
    assert [(hit.unit, hit.score) for hit in hits] == [(hit.unit, hit.score) for hit in plain]
    assert plain[0].explanation is None
