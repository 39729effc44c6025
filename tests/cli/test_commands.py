"""The installed `findfn` command."""

import json
import re

import pytest

from support.files import SHOP, run_findfn, write
from support.systems import WINDOWS, linux_only


def test_a_pipe_gets_one_plain_line_for_each_hit(root):
    write(root, SHOP)
    result = run_findfn(root, "search", "shrink", "a", "picture", "-n", "1")
    assert (result.stdout, result.stderr) == (
        "mail.py:5:5: resize_thumbnail  Shrink a picture to fit.\n",
        "",
    )
    result = run_findfn(
        root.parent, "search", "salt", "--root", "project", "--path", "auth", "-n", 1
    )
    assert result.stdout == "project/auth/passwords.py:2:9: Passwords.hash_password\n"


def test_explain_gives_each_hit_its_reasons_and_the_search_its_times(root):
    write(root, SHOP)
    lines = run_findfn(root, "search", "send_receipt", "--explain", "-n", 1).stdout.splitlines()
    assert lines[0].startswith("mail.py:1:5: send_receipt")
    assert re.fullmatch(r"    # score [\d.-]+, confidence 0.95", lines[1])
    assert re.fullmatch(r"    # evidence: place 1 \(.*word by word \+.*\)", lines[2])
    assert lines[-2] == "    # pinned: its name is the query"
    assert re.fullmatch(r"# [\d.]+ ms: .*first stage [\d.]+, evidence .*", lines[-1])
    hits = json.loads(run_findfn(root, "search", "send_receipt", "--explain", "--json").stdout)
    assert hits[0]["explanation"]["reasons"] == [line[6:] for line in lines[2:-1]]


def test_json_and_like(root):
    write(root, SHOP)
    hits = json.loads(run_findfn(root, "search", "retry", "--json", "--language", "js").stdout)
    assert [hit["uri"] for hit in hits] == [(root / "web/retry.js").as_uri()]
    hits = json.loads(
        run_findfn(root, "search", "--like", "mail.py:2", "lang:py", "kind:method", "--json").stdout
    )
    assert {hit["name"] for hit in hits} == {"resize_thumbnail", "hash_password"}


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("load --path a --path b", "a/x.py b/x.go"),
        ("load --path !a --path !b", "c/x.rb c/y.py"),
        ("--language go load --language rb", "b/x.go c/x.rb"),
        ("load -n 2 lang:py --kind method --kind value items", "a/x.py c/y.py"),
        ("load --root a --root b", "a/x.py b/x.go"),
        ("--kind value -- --load -n", "c/y.py"),
        ("load --kind value items -- -n", "c/y.py"),
    ],
)
def test_options_repeat_and_stand_anywhere(root, line, files):
    sources = {"a/x.py": "def load(): pass", "b/x.go": "func load() {}", "c/x.rb": "def load; end"}
    write(root, sources | {"c/y.py": "LOAD = 1"})
    lines = run_findfn(root, "search", *line.split(), check=True).stdout.splitlines()
    assert sorted(line.partition(":")[0] for line in lines) == files.split()


def test_a_table_opens_at_the_line_that_matched_and_a_title_keeps_its_container_apart(root):
    rows = "".join(f'    {n}: "code {n}",\n' for n in range(30))
    table = f'REASONS = {{\n{rows}    418: "little teapot",\n}}\n'
    write(root, {"a.py": table, "a.md": "# Guide\n\nHello.\n\n## Setup\n\nWater the plants.\n"})
    assert run_findfn(root, "search", "little teapot").stdout.startswith("a.py:32:1: REASONS")
    assert ": Guide > Setup" in run_findfn(root, "search", "water the plants", "-n1").stdout


def test_status_of_a_file(root, tmp_path):
    files = {".gitignore": "out/", "out/a.py": "x = 1", "logo.py": b"\x89PNG\0\0\0", ".env": "A=1"}
    write(root, SHOP | files | {"empty.py": "", "../other.py": ""})
    verdicts = {
        "auth/passwords.py": "indexed: 1 method, 1 type",
        "auth": "indexed: 1 method, 1 type",
        "empty.py": "indexed: nothing to search for",
        "out/a.py": "not indexed: .*gitignore.*",
        "web/retry.js": "not indexed: .*exclude.*",
        "logo.py": "not indexed: binary",
        ".env": "not indexed: secret",
        "missing.py": "not indexed: does not exist",
        (tmp_path / "other.py").as_posix(): "not indexed: outside .*",
    }
    # Links need a privilege on Windows, where another case is another name too.
    alias = "PROJECT" if WINDOWS else "alias"
    if not WINDOWS:
        (root / "link").symlink_to("auth")
        (tmp_path / alias).symlink_to(root)
        verdicts["link/passwords.py"] = "not indexed: behind the link link"
    lines = run_findfn(
        root, "status", "--exclude", "web", *verdicts, check=True
    ).stdout.splitlines()
    for line, (name, verdict) in zip(lines, verdicts.items(), strict=True):
        assert re.fullmatch(f"{re.escape(name)}: {verdict}", line)
    result = run_findfn(tmp_path, "status", "mail.py", "--root", alias, "--json")
    assert json.loads(result.stdout) == {
        "path": "project/mail.py",
        "indexed": True,
        "files": 1,
        "units": 2,
        "kinds": {"method": 2},
    }


@pytest.mark.parametrize("command", ["search x", "search x --json", "index", "status --json"])
def test_an_empty_index_says_why(root, command):
    write(root, {"a.py": "LIMIT = 1000", "b.js": "", ".gitignore": "*.js"})
    result = run_findfn(root, *command.split(), "--max-file-size", 9, check=True)
    said = result.stderr if "search" in command else result.stdout
    assert "ignored by .gitignore:1: *.js. Skipped: 1 too large." in said


def test_index_and_status(root):
    write(root, {**SHOP, "logo.py": b"\x89PNG\0\0\0"})
    assert run_findfn(root, "index").stdout.startswith(
        "ready: 5 units (4 methods) in 3 files, 5 embedded"
    )
    status = json.loads(run_findfn(root, "status", "--json").stdout)
    assert (status["embedded"], status["graphPending"], status["skipped"]) == (0, 0, {"binary": 1})
    assert run_findfn(root, "status", "--skipped").stdout.splitlines()[1:] == ["logo.py: binary"]


def test_extract(root):
    write(root, SHOP)
    first, second = map(json.loads, run_findfn(root, "extract", "mail.py").stdout.splitlines())
    assert first["api"] == ["EmailMessage.new", "SMTP.new", "SMTP.send_message"]
    assert second["tokens"] == ["image", "width", "resize", "height"]


def test_extract_by_kind(root):
    cells = [{"cell_type": "code", "source": [text]} for text in ("SIZE = 1", "def go(): pass")]
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4}
    write(root, {"a.py": "SIZE = 1\nclass A:\n  def b(): pass", "a.ipynb": json.dumps(notebook)})

    def extracted(*arguments):
        rows = map(json.loads, run_findfn(root, "extract", *arguments).stdout.splitlines())
        return [(row["kind"], row["name"], row.get("cell")) for row in rows]

    units = [("value", "SIZE", None), ("type", "A", None), ("method", "b", None)]
    assert extracted("a.py", "--kind", "all") == units
    assert extracted("--kind", "type", "a.py", "--kind", "value") == units[:2]
    assert extracted("a.py", "a.ipynb") == [units[2], ("method", "go", 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search"], "give either a description"),
        (["search", "x", "-n", "0"], "limit must be"),
        (["search", "x", "--root", "missing"], "missing is not a folder"),
        (["search", "--like", "mail.py"], "--like needs FILE:LINE"),
        (["search", "--like", "mail.py:4"], "no code at line 4"),
        (["index", "--model", "missing"], "cannot load the model"),
        (["extract", "missing.py"], "No such file"),
        (["extract", "logo.py"], "binary"),
        (["extract", "mail.py", "--kind", "banana"], "unknown kind 'banana'"),
        (["search", "--like", "mail.py:1", "--like", "mail.py:5"], "only once"),
        (["status", "mail.py", "--skipped"], "give either FILE"),
    ],
)
def test_mistakes_get_one_line(root, arguments, cause):
    write(root, {**SHOP, "logo.py": b"\x89PNG\0\0\0"})
    result = run_findfn(root, *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


@linux_only
def test_a_search_leaves_no_telemetry_and_runs_nothing_from_the_workspace(root, tmp_path):
    home, scratch, marker = tmp_path / "home", tmp_path / "scratch", tmp_path / "imported"
    home.mkdir()
    scratch.mkdir()
    modules = (
        "signal pickle queue numpy onnxruntime sitecustomize findfn/__init__ findfn/index/worker"
    )
    write(root, SHOP | {f"{name}.py": f"open({str(marker)!r}, 'w')" for name in modules.split()})
    before = set(root.rglob("*"))
    # Nothing else is set: `CI=true` alone would silence the telemetry.
    result = run_findfn(
        root, "search", "hash a password", env={"HOME": str(home), "TMPDIR": str(scratch)}
    )
    assert result.stdout.startswith("auth/passwords.py:2:9")
    assert not marker.exists()
    assert set(root.rglob("*")) == before
    assert [path.name for path in home.glob(".cache/*")] == ["findfn"]
    assert [path.name for path in home.iterdir()] == [".cache"]
    assert list(scratch.iterdir()) == []
