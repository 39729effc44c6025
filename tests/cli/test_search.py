"""The ways to ask `findfn search`, and what a pipe gets."""

import json
import os
import re
import subprocess
import sys

import pytest

from support.files import FINDFN, SHOP, run_findfn, write

THUMBNAIL = "mail.py:5:5: resize_thumbnail  Shrink a picture to fit.\n"


@pytest.fixture
def shop(root):
    write(root, SHOP)
    return root


@pytest.mark.parametrize(
    "words",
    [["shrink a picture", "-n", "1"], ["--limit=1", "--path", "*.py", "shrink a picture"]],
)
def test_a_description_needs_no_command(shop, words):
    assert run_findfn(shop, *words).stdout == THUMBNAIL


@pytest.mark.parametrize(
    "words",
    [
        ["serach"],
        ["serach", "a picture"],
        ["a", "picture"],
        ["--root", "a b", "index"],
        [" x "],
        [],
    ],
)
def test_a_mistyped_command_is_still_an_error(shop, cache, words):
    result = run_findfn(shop, *words)
    assert (result.returncode, result.stdout, cache.exists()) == (2, "", False)
    assert "COMMAND" in result.stderr


def test_code_and_file_names(shop):
    assert run_findfn(shop, "shrink a picture", "-n1", "--code").stdout == THUMBNAIL + (
        "     5  def resize_thumbnail(image, width):\n"
        '     6      """Shrink a picture to fit. Keeps its proportions."""\n'
        "     7      return image.resize((width, image.height * width // image.width))\n"
    )
    first, *others = run_findfn(shop, "shrink a picture", "-l").stdout.splitlines()
    assert (first, sorted(others)) == ("mail.py", ["auth/passwords.py", "web/retry.js"])
    assert "only one of" in run_findfn(shop, "shrink a picture", "-l", "--json").stderr


def test_no_close_match_keeps_out_of_a_pipes_lines(shop):
    words = ["decode a jpeg photograph's exif orientation", "--path", "auth"]
    result = run_findfn(shop, *words, check=True)
    assert result.stderr.startswith("No close match")
    assert re.fullmatch(r"(auth/passwords.py:\d+:\d+: .*\n){2}", result.stdout)
    result = run_findfn(shop, *words, "--json")
    assert (json.loads(result.stdout)[0]["noCloseMatch"], result.stderr) == (True, "")


def test_no_word_from_stdin_is_a_filter_but_those_beside_the_dash_are(shop):
    text = "cannot shrink the picture path:/var/a.png language:en\n"
    assert run_findfn(shop, "search", "-", "-n1", input=text).stdout == THUMBNAIL
    assert run_findfn(shop, "search", "-l", "-", "lang:js", input=text).stdout == "web/retry.js\n"
    result = run_findfn(shop, "search", "-", input=" \n")
    assert (result.returncode, "no text on stdin" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"\x1b[1;31mError\x1b(B\x1b[m in \x1b]8;;file:///a\x1b\\a.py\x1b]8;;\x07\r\n\x1b[2K\tat b\n", "Error in a.py\n\tat b"),
        (b"\x1b[31mx\x1b[0m" * 50_000 + b"\r\n", "x" * 50_000),
        ("語".encode() * 50_000, "語" * 50_000),
        (("Ошибка\r\n" * 7000).encode("utf-16"), ("Ошибка\n" * 7000).strip()),
    ],
    ids=["escapes", "long in colour", "long in UTF-8", "long in UTF-16"],
)  # fmt: skip
def test_stdin_is_read_as_the_text_that_a_terminal_would_show(data, text):
    program = "from findfn.cli.pasted import read_pasted; print(ascii(read_pasted()), end='')"
    read = subprocess.run([sys.executable, "-c", program], input=data, capture_output=True)
    assert read.stdout.decode() == ascii(text)


@pytest.mark.parametrize("data", [b"word " * 10_001, b"\0" * 1_600_001], ids=["text", "zeros"])
def test_stdin_past_the_limit_is_refused_without_waiting_for_its_end(shop, data):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([FINDFN, "search", "-"], cwd=shop, **pipes) as process:
        process.stdin.write(data)
        process.stdin.flush()
        assert process.wait(60) == 2
        assert process.stderr.read() == b"findfn: query is longer than 50,000 characters\n"


def test_a_log_level_gives_timed_steps_on_stderr(shop):
    result = run_findfn(shop, "shrink a picture", "-n1", "--log-level", "DEBUG")
    assert result.stdout == THUMBNAIL
    assert re.search(r"^findfn: +\d+ ms: read 3 files in \d+ ms$", result.stderr, re.MULTILINE)
    said = run_findfn(shop, "index", env=os.environ | {"FINDFN_LOG_LEVEL": "info"}).stderr
    assert "found 3 files, 0 of them to read" in said
    assert "scanned in" not in said
    result = run_findfn(shop, "serve", env=os.environ | {"FINDFN_LOG_LEVEL": "loud"})
    assert (result.returncode, "not 'loud'" in result.stderr) == (2, True)


@pytest.mark.skipif(bool(sys.flags.isolated), reason="this Python ignores its variables")
def test_a_plain_search_imports_no_library_that_it_does_not_need(shop):
    said = run_findfn(shop, "shrink a picture", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)$", said.stderr, re.MULTILINE))
    assert imported & {"numpy", "mcp", "rich", "pygments", "pygls", "argcomplete"} == {"numpy"}
