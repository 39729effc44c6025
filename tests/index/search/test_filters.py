"""`path`, `language` and `kind`."""

import pytest

from findfn.base.errors import FindfnError
from support.files import function
from support.index import search

FILES = {
    "new.py": function("new") + "class Shape:\n    sides = 3\nLIMIT = 5\n",
    "legacy/old.py": function("old"),
    "src/legacy/deep/older.py": function("older"),
    "app/[user-id]/page.tsx": "function user() {}",
    "app/[id]/page.ts": "function item() {}",
    "app/i/page.js": "function letter() {}",
}


@pytest.mark.parametrize(
    ("words", "params", "expected"),
    [
        ("path:!legacy", {}, "new user item letter"),
        ("path:!legacy/", {}, "new user item letter"),
        ("path:*.py path:!legacy", {}, "new"),
        ("path:!./legacy path:!app", {}, "new older"),
        ("", {"path": "app/[user-id]"}, "user"),
        ("", {"path": "app/[id]"}, "item"),
        ("", {"path": "**/[user-id]/*.{ts,tsx}"}, "user"),
        ("", {"path": "app/[h-j]"}, "letter"),
        ("path:app path:!app/[id]", {}, "user letter"),
        ("path:*.{ts,tsx}", {}, "user item"),
        ("path:!{app,src}", {}, "new old"),
        ("", {"path": ["./legacy/", "*.js"]}, "old letter"),
        ("", {"language": ["JS", "ts"]}, "user item letter"),
        ('path:legacy path:"app/i/*.js"', {}, "old older letter"),
        ("lang:python", {"path": "app"}, ""),
    ],
)
def test_files(workspace, words, params, expected):
    hits = search(workspace, f"value kind:method {words}", **params)
    assert {hit.unit.name for hit in hits} == set(expected.split())


def test_an_absolute_path(workspace):
    hits = search(workspace, "value", path=str(workspace.roots[0] / "legacy"))
    assert [hit.title for hit in hits] == ["old"]


@pytest.mark.parametrize(
    ("words", "params", "expected"),
    [
        ("kind:type", {}, "Shape"),
        ("kind:Values kind:class", {}, "Shape LIMIT"),
        ("", {"kind": "value"}, "LIMIT"),
    ],
)
def test_kinds(workspace, words, params, expected):
    assert {hit.unit.name for hit in search(workspace, f"size {words}", **params)} == set(
        expected.split()
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [("kind:thing", "unknown kind 'thing'"), ("path:" + "{a,b}" * 20, "more than 64 alternatives")],
)
def test_refusals(workspace, words, message):
    with pytest.raises(FindfnError, match=message):
        search(workspace, f"size {words}")
