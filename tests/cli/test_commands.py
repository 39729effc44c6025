"""The installed `findfn` command."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from support.files import FINDFN, SHOP, run_findfn, write


def on_a_terminal(root, *arguments):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "FINDFN_CACHE_DIR": os.environ["FINDFN_CACHE_DIR"]}
    with subprocess.Popen([FINDFN, *arguments], cwd=root, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        screen = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                screen += chunk
    return screen.decode()


def test_a_pipe_gets_one_plain_line_for_each_hit(root):
    write(root, SHOP)
    result = run_findfn(root, "search", "shrink", "a", "picture", "-n", "1")
    assert (result.stdout, result.stderr) == (
        "mail.py:5:5: resize_thumbnail  Shrink a picture to fit.\n",
        "",
    )
    result = run_findfn(root.parent, "search", "salt", "--root", "project", "--path", "auth")
    assert result.stdout == "project/auth/passwords.py:2:9: Passwords.hash_password\n"


def test_a_terminal_gets_colour_and_none_of_the_sources_escapes(root):
    write(root, {"a.py": 'def wipe():\n    """Clear [bold]it[/bold] \x1b[2Jall."""\n'})
    screen = on_a_terminal(root, "search", "clear")
    assert re.search(r"\x1b\[[\d;]+mwipe", screen)
    assert "Clear [bold]it[/bold] \ufffd[2Jall." in screen


def test_json_and_like(root):
    write(root, SHOP)
    hits = json.loads(run_findfn(root, "search", "retry", "--json", "--language", "js").stdout)
    assert [hit["uri"] for hit in hits] == [(root / "web/retry.js").as_uri()]
    hits = json.loads(run_findfn(root, "search", "--like", "mail.py:2", "lang:py", "--json").stdout)
    assert {hit["name"] for hit in hits} == {"resize_thumbnail", "hash_password"}


def test_index_and_status(root):
    write(root, {**SHOP, "logo.py": b"\x89PNG\0\0\0"})
    assert run_findfn(root, "index").stdout.startswith("ready: 4 methods in 3 files, 4 embedded")
    status = json.loads(run_findfn(root, "status", "--json").stdout)
    assert (status["embedded"], status["graphPending"], status["skipped"]) == (0, 0, {"binary": 1})
    assert run_findfn(root, "status", "--skipped").stdout.splitlines()[1:] == ["logo.py: binary"]


def test_extract(root):
    write(root, SHOP)
    first, second = map(json.loads, run_findfn(root, "extract", "mail.py").stdout.splitlines())
    assert first["api"] == ["EmailMessage.new", "SMTP.new", "SMTP.send_message"]
    assert second["tokens"] == ["image", "width", "resize", "height"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search"], "give either a description"),
        (["search", "x", "-n", "0"], "limit must be"),
        (["search", "x", "--root", "missing"], "missing is not a folder"),
        (["search", "--like", "mail.py"], "--like needs FILE:LINE"),
        (["search", "--like", "mail.py:4"], "no method at line 4"),
        (["index", "--model", "missing"], "cannot load the model"),
        (["extract", "missing.py"], "No such file"),
        (["extract", "notes.txt"], "unsupported language"),
    ],
)
def test_mistakes_get_one_line(root, arguments, cause):
    write(root, {**SHOP, "notes.txt": "hello"})
    result = run_findfn(root, *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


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
