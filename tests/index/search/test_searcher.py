"""`similar` and `matchLine` for units that are not methods."""

import pytest

from findfn.base.errors import FindfnError
from findfn.index.query import Query
from support.files import write
from support.index import opened, search

SOURCE = """
    PORTS = {
        "web": 80,
        "gopher": 70,
    }

    class Cart:
        currency = "euro"

        def total(self):
            return sum(self.prices)
"""


def test_similar_starts_from_the_innermost_unit_of_any_kind(root):
    write(root, {"a.py": SOURCE, "b.py": SOURCE})
    with opened(root) as workspace:

        def most_like(line):
            query = Query.parse({"query": ""})
            return workspace.similar(str(root / "a.py"), line, None, "utf16", query)[0].title

        assert [most_like(line) for line in (1, 6, 9)] == ["PORTS", "Cart", "Cart.total"]
        with pytest.raises(FindfnError, match="there is no code at line 99"):
            most_like(98)


def test_a_short_value_has_its_best_line_and_a_short_method_has_none(root):
    write(root, {"a.py": SOURCE})
    with opened(root) as workspace:
        firsts = [search(workspace, text)[0] for text in ("gopher", "ports", "sum of prices")]
    found = [(hit.title, hit.match_line) for hit in firsts]
    assert found == [("PORTS", 2), ("PORTS", 0), ("Cart.total", None)]
