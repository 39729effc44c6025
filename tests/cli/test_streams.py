"""Pipes, which on Windows default to the code page. Elsewhere, PYTHONIOENCODING stands in for it."""

import os
import subprocess
import sys

import pytest

from support.files import FINDFN, write

CODE_PAGE = {"PYTHONIOENCODING": "cp1252"}


def run(root, *command, **options):
    env = os.environ | CODE_PAGE
    return subprocess.run(command, cwd=root, env=env, capture_output=True, **options)


def test_a_pipe_gets_utf8_with_line_feeds(root):
    write(root, {"données.py": 'def привет():\n    """Say 你好."""\n'})
    found = run(root, FINDFN, "search", "say").stdout
    assert found == "données.py:1:5: привет  Say 你好.\n".encode()
    assert "你好 is not a folder\n".encode() in run(root, FINDFN, "index", "--root", "你好").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_stdin_is_read_in_the_encoding_that_it_has(root, encoding):
    text = "Le fichier n'a pas été trouvé\r\nà côté du répertoire de données"
    program = "from findfn.cli.pasted import read_pasted; print(ascii(read_pasted()), end='')"
    read = run(root, sys.executable, "-c", program, input=text.encode(encoding)).stdout
    assert read.decode() == ascii(text.replace("\r", ""))


@pytest.mark.parametrize("line", ["search load", "search load --json -n 200", "--help"])
def test_a_reader_that_leaves_early_is_no_error(root, line):
    write(root, {"a.py": "".join(f"def load_{n}(): return {n}\n" for n in range(200))})
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        command = [FINDFN, *line.split()]
        result = subprocess.run(command, cwd=root, stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, b"")
