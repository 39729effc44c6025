"""The inverted index, against a plain dict from a term and a row to a count."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from findfn.index.storage.postings import MAX_COUNT, Postings

# Few values, so that they meet, and those at the edges of each integer type.
TERMS = st.integers(0, 12) | st.sampled_from([2**31, 2**32 - 1])
ROWS = st.integers(0, 7)
WIDE_ROWS = ROWS | st.sampled_from([255, 256, 65_535, 65_536, 2**26 - 1])
FEW_OR_MANY_TERMS = st.lists(TERMS, max_size=6) | st.lists(TERMS, min_size=40, max_size=50)
quickly = settings(max_examples=50, deadline=None)


def tables(rows):
    return st.dictionaries(st.tuples(TERMS, rows), st.integers(1, MAX_COUNT), max_size=30)


def build(table):
    terms, rows = np.array(list(table), np.int64).reshape(-1, 2).T
    return Postings.build(terms, rows, np.array(list(table.values()), np.uint8))


def check_find(postings, table, terms):
    found = postings.find(np.array(terms, np.uint32))
    assert list(zip(found.asked, found.rows, found.counts, strict=True)) == [
        (place, row, count)
        for place, wanted in enumerate(terms)
        for (term, row), count in sorted(table.items())
        if term == wanted
    ]


@quickly
@given(tables(WIDE_ROWS), FEW_OR_MANY_TERMS)
def test_find_gives_each_terms_rows_in_order_with_their_counts(table, terms):
    check_find(build(table), table, terms)


@quickly
@given(st.lists(tables(ROWS), min_size=1, max_size=3), st.data())
def test_a_merge_renumbers_rows_and_drops_the_dead(parts, data):
    # Eight new numbers for each part, some negative and some too wide for the parts' own type.
    numbers = data.draw(st.permutations(range(-600, 1800, 100)))
    new_rows = np.array(numbers, np.int32).reshape(3, 8)[: len(parts)]
    expected = {
        (term, rows[row]): count
        for table, rows in zip(parts, new_rows, strict=True)
        for (term, row), count in table.items()
        if rows[row] >= 0
    }
    merged = Postings.merge(list(zip(map(build, parts), new_rows, strict=True)))
    assert merged.terms.tolist() == sorted({term for term, _ in expected})
    check_find(merged, expected, merged.terms.tolist())
