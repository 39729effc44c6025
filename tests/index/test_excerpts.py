"""The source that is shown for a hit."""

import json
import os

import pytest

from findfn.index.excerpts import Budget
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from support.files import function, write
from support.index import opened
from support.systems import posix_only

WHOLE = Budget(None, 10_000, 1000)
GREETING = 'def greet(name):\n    """Sagt „Grüß Gott“ zur Begrüßung."""\n\n\treturn name\n'
CELL = [
    "import os\n",
    "class Sky:\n",
    "    @cached\n",
    "    def paint(self):\n",
    '        return "é\\n"',
]


def steps(count, at):
    lines = [f"    step_{n}()\n" for n in range(count)]
    lines[at] = "    refundPayments(order)\n"
    return "def settle(order):\n\n" + "".join(lines)


def notebook(source, **layout):
    outputs = [{"output_type": "stream", "text": ["painted\n"]}]
    cells = [{"cell_type": "code", "source": s, "outputs": outputs} for s in (["x = 1"], source)]
    return json.dumps({"cells": cells, "nbformat": 4}, **layout)


FILES = {
    "utf8.py": GREETING.encode("utf-8-sig"),
    "utf16.py": GREETING.replace("\n", "\r\n").encode("utf-16"),
    "cp1252.py": GREETING.replace("\n", "\r").encode("cp1252"),
    "short.py": steps(11, 9),
    "long.py": steps(60, 40),
    "controls.py": 'def wipe():\n    a = "\x0c\u2028"\n    return "\x1b[2J\u202e"\n',
    "wide.md": "# Wide\n\n" + "Some filler words. " * 150 + "Feed the walrus. " + "More. " * 90,
    "app.yaml": "database:\n  host: localhost\n  password: hunter2hunter2\n",
    "lines.ipynb": notebook(CELL, indent=1),
    "string.ipynb": notebook("".join(CELL).replace("\n", "\r\n"), ensure_ascii=False),
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("project").resolve()
    write(root, FILES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDFN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with opened(root) as workspace:
            yield workspace


def excerpt(workspace, text, path, *budget):
    query = Query.parse({"query": text, "path": path})
    hit = workspace.search(query)[0]
    return workspace.excerpts(query).of(hit, *budget)


def texts(excerpt):
    return [line.text for line in excerpt.lines]


@pytest.mark.parametrize("file", ["utf8.py", "utf16.py", "cp1252.py"])
def test_any_encoding_and_line_ends_give_the_same_lines(workspace, file):
    whole = excerpt(workspace, "greet", file, WHOLE)
    assert (texts(whole), whole.is_whole) == (GREETING.splitlines(), True)
    assert [line.number for line in excerpt(workspace, "greet", file).lines] == [0, 1, 3]


@pytest.mark.parametrize(("file", "best"), [("short.py", 11), ("long.py", 42)])
def test_the_best_lines_are_the_name_and_those_around_the_match(workspace, file, best):
    found = excerpt(workspace, "refund a payment", file, Budget(lines=4))
    name, *others = found.lines
    assert (name.text, found.best, found.is_whole) == ("def settle(order):", best, False)
    assert [line.number for line in others] == [best - 1, best, best + 1]
    assert [others[1].text[start:end] for start, end in others[1].marks] == ["refund", "Payments"]


def test_a_unit_is_cut_to_its_budget(workspace):
    found = excerpt(workspace, "refund a payment", "long.py", Budget(None, 200))
    assert 180 < len("\n".join(texts(found))) <= 200
    assert {"def settle(order):", "    refundPayments(order)"} < set(texts(found))
    assert (found.rows, found.is_whole) == (range(62), False)


def test_a_long_line_keeps_the_part_that_matched(workspace):
    found = excerpt(workspace, "feed the walrus", "wide.md", Budget(width=80))
    line = texts(found)[-1]
    assert (line[0], line[-1], len(line), found.is_whole) == ("…", "…", 80, False)
    assert "Feed the walrus" in line


def test_control_characters_neither_show_nor_end_a_line(workspace):
    lines = texts(excerpt(workspace, "wipe", "controls.py"))
    assert lines == ["def wipe():", '    a = "\ufffd\ufffd"', '    return "\ufffd[2J\ufffd"']


def test_secrets_are_masked(workspace):
    found = excerpt(workspace, "database password", "app.yaml", WHOLE)
    assert texts(found)[-1] == "  password: **************"
    assert "hunter2" not in repr(found)


@pytest.mark.parametrize("file", ["lines.ipynb", "string.ipynb"])
def test_a_notebook_gives_the_code_of_its_cell(workspace, file):
    found = excerpt(workspace, "Sky.paint", file, WHOLE)
    assert texts(found) == [line.rstrip("\n") for line in CELL[2:]]
    assert found.rows == range(2, 5)


def test_an_unsaved_buffer_is_shown_in_place_of_its_file(root):
    write(root, {"a.py": function("saved")})
    with opened(root) as workspace:
        workspace.inbox.set_buffer(str(root / "a.py"), "\r\ndef typed():\r\n    pass\r\n")
        assert texts(excerpt(workspace, "typed", "a.py")) == ["def typed():", "    pass"]
    with Workspace([], Settings(workers=1)) as workspace:
        workspace.inbox.set_buffer("untitled:b.py", "def draft(): pass")
        workspace.wait_until_ready()
        assert texts(excerpt(workspace, "draft", None)) == ["def draft(): pass"]


@posix_only
def test_a_file_that_changed_since_the_hit_is_not_shown(root, tmp_path):
    names = ["touched", "edited", "moved", "deleted", "linked", "piped", "behind"]
    write(root, {f"{name}/a.py": function(name) for name in names})
    query = Query.parse({"query": "handle a value"})
    with opened(root) as workspace:
        hits = workspace.search(query)
        assert len(hits) == len(names)
        (root / "touched/a.py").touch()
        write(
            root, {"edited/a.py": function("EDITED"), "moved/a.py": "X = 1\n" + function("moved")}
        )
        workspace.inbox.changed([str(root / "moved/a.py")])
        workspace.wait_until_ready()
        for name in ("deleted/a.py", "piped/a.py"):
            (root / name).unlink()
        os.mkfifo(root / "piped/a.py")
        for name in ("linked/a.py", "behind"):
            (root / name).symlink_to((root / name).rename(tmp_path / name.replace("/", "-")))
        excerpts = workspace.excerpts(query)
        assert [hit.unit.name for hit in hits if excerpts.of(hit)] == ["touched"]
