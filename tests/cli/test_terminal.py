"""What reaches a terminal, where file names and source text must stay text."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from support.files import FINDFN, function, write

NAME = "a\x1b]0;title\x07\x9b2J\r\u202e.py"
SHOWN = "a\ufffd]0;title\ufffd\ufffd2J\ufffd\ufffd.py"


def on_a_terminal(root, *command):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "FINDFN_CACHE_DIR": os.environ["FINDFN_CACHE_DIR"]}
    with subprocess.Popen(command, cwd=root, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        screen = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                screen += chunk
    return screen.decode()


def check_is_text(screen):
    assert SHOWN in screen
    assert not re.search("\x1b]|[\x07\x9b\u202e]", screen)


def test_a_terminal_gets_colour_kinds_and_none_of_the_sources_escapes(root):
    write(root, {NAME: 'def wipe():\n    """Clear [bold]it[/bold] \x1b[2Jall."""\n'})
    screen = on_a_terminal(root, FINDFN, "search", "clear")
    assert re.search(r"\x1b\[[\d;]+mwipe\S+ +method ", screen)
    assert "Clear [bold]it[/bold] \ufffd[2Jall." in screen
    check_is_text(screen)


@pytest.mark.parametrize(
    "arguments",
    [
        ["extract", f"missing/{NAME}"],
        ["search", "--like", f"{NAME}:9"],
        ["index", "--root", NAME],
        ["index", NAME],
        ["status", NAME],
        ["status", "--skipped", "--max-file-size", "1"],
    ],
)
def test_a_message_shows_a_name_as_text(root, arguments):
    write(root, {NAME: function("alpha")})
    check_is_text(on_a_terminal(root, FINDFN, *arguments))


def test_the_warning_about_a_parser_crash_shows_the_name_as_text(root):
    # The Python grammar overflows its stack on a string this deep.
    write(root, {NAME: "".join(" " * n + "if x:\n" for n in range(600)) + " " * 600 + "'a'\n"})
    screen = on_a_terminal(root, FINDFN, "index")
    assert f"{SHOWN}: parser crashed" in screen
    check_is_text(screen)


# Each runs the real command or a real worker, with a fault that no input is known to cause.
FAULTS = {
    "the command": """
from findfn.cli import main, workspace
def fail(args): raise OSError(sys.argv[2])
workspace.status = fail
main.main()
""",
    "a thread": """
import threading
from findfn.cli import main, workspace
def fail(): raise OSError(sys.argv[2])
workspace.status = lambda args: threading.Thread(target=fail).start()
main.main()
""",
    "a worker's log": """
import logging
from findfn.base.pool import Pool
pool = Pool(1)
pool.submit(logging.getLogger("findfn").exception, sys.argv[2]).exception()
pool.close()
""",
}


@pytest.mark.parametrize("place", FAULTS)
def test_a_traceback_shows_a_name_as_text(root, place):
    program = "import sys" + FAULTS[place]
    check_is_text(on_a_terminal(root, sys.executable, "-c", program, "status", NAME))
