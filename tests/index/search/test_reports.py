"""Long text: bug reports, logs and pieces of code."""

import pytest

from findfn.base.errors import FindfnError
from findfn.index.query import MAX_QUERY_LENGTH, Query
from support.files import RANKING_PROJECT
from support.index import search

FILES = RANKING_PROJECT
CHAT = (
    "We have been using this for about two years and are mostly happy with it. It runs on Debian "
    "behind a proxy, and nothing in our setup has changed lately, as far as anyone here can tell.\n"
)
LOG = "".join(f"2031-04-05 10:{n % 60:02}:11 INFO sidecar {n} probe ok\n" for n in range(900))


def titles(workspace, text, **params):
    return [hit.title for hit in search(workspace, text, **params)]


@pytest.mark.parametrize("ranker", ["hybrid", "lexical", "semantic", "codehow"])
def test_the_end_of_the_longest_text_counts(workspace, ranker):
    ending = "The credit card number is not masked, and all of its digits are shown."
    text = (LOG + CHAT * 100)[: MAX_QUERY_LENGTH - len(ending) - 1] + "\n" + ending
    assert "mask_card_number" in titles(workspace, text, ranker=ranker)[:3]


def test_longer_text_is_refused():
    with pytest.raises(FindfnError, match="query is longer than 50,000 characters"):
        Query.parse({"query": "a" * (MAX_QUERY_LENGTH + 1)})


def test_a_name_in_a_report_is_strong_evidence(workspace):
    report = f"Something is off since the upgrade\n{CHAT}It may come from `prune_archives`."
    assert titles(workspace, report)[0] == "prune_archives"


def test_a_title_that_says_nothing_does_not_decide(workspace):
    report = (
        f"Hello everyone\n{CHAT}The distance between two points by latitude and longitude is off."
    )
    assert titles(workspace, report)[0] == "haversine"


def test_a_report_that_speaks_of_tests_gets_product_code(workspace):
    report = f"Refund is too large\n{CHAT}Our tests for the refund of a fare fail, see the docs."
    assert titles(workspace, report)[0] == "refund"


def test_a_report_about_something_else_has_no_close_match(workspace):
    report = f"Photographs come out rotated\n{CHAT}The EXIF orientation of a JPEG is ignored."
    assert search(workspace, report)[0].no_close_match


@pytest.mark.parametrize("text", ["zzz qqq " * 40, "日本語 " * 40, "the of " * 40])
def test_long_text_without_a_known_word_is_no_error(workspace, text):
    assert all(hit.no_close_match for hit in search(workspace, text))


@pytest.mark.parametrize(
    "params",
    [
        {"query": "refund failed for lang:en\nkind:Pod path:log"},
        {"query": "refund failed for lang:en kind:Pod path:log", "verbatim": True},
        {"query": "refund failed for language:en"},
        {"query": "refund of a fare failed path:/var/spool/x.dat"},
    ],
)
def test_pasted_words_are_not_filters(workspace, params):
    assert "refund" in [hit.title for hit in workspace.search(Query.parse(params))[:3]]


def test_a_typed_filter_and_a_parameter_still_filter(workspace):
    assert {hit.language for hit in search(workspace, "refund path:/docks")} == {"go"}
    assert {hit.language for hit in search(workspace, "refund language:go")} == {"go"}
    assert {hit.language for hit in search(workspace, CHAT * 2, language="go")} == {"go"}
