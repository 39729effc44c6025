"""What reaches a terminal, where file names and source text must stay text."""

import re
import sys

import pytest

from support.files import FINDFN, SHOP, function, write
from support.systems import posix_only
from support.terminal import LINK, on_a_terminal, plain

pytestmark = posix_only

NAME = "a\x1b]0;title\x07\x9b2J\r\u202e.py"
SHOWN = "a\ufffd]0;title\ufffd\ufffd2J\ufffd\ufffd.py"


def check_is_text(screen):
    assert SHOWN in screen
    assert not re.search("\x1b]|[\x07\x9b\u202e]", LINK.sub("", screen))


def test_a_terminal_gets_colour_kinds_and_none_of_the_sources_escapes(root):
    write(root, {NAME: 'def wipe():\n    """Clear [bold]it[/bold] \x1b[2Jall."""\n'})
    screen = on_a_terminal(root, FINDFN, "search", "clear")
    assert re.search(r"\x1b\[[\d;]+mwipe\S+ +method ", screen)
    assert plain(screen).count("Clear [bold]it[/bold] \ufffd[2Jall.") == 1
    assert LINK.findall(screen) == [(root / NAME).as_uri(), ""]
    check_is_text(screen)


def test_a_terminal_gets_each_hits_best_lines_highlighted(root):
    steps = "".join(f"\t\tstep{n}();\n" for n in range(20))
    method = f"\t/** Settle up. */\n\tfunction settle() {{\n{steps}\t\treturn refundPayment('{'x' * 90}');\n\t}}"
    write(root, {"a b.php": f"<?php\nclass Till {{\n{method}\n}}\n".encode()})
    link = {"FINDFN_LINK_FORMAT": "vscode://file{path}:{line}:{column}"}
    screen = on_a_terminal(root, FINDFN, "refund a payment", "kind:method", **link)
    # A progress bar may come first.
    assert plain(screen).splitlines()[-7:] == [
        "Till.settle  method  a b.php:4:11",
        "        Settle up.",
        "     4  function settle() {",
        "    23      step18();",
        "    24      step19();",
        "    25      return refundPayment('" + "x" * 45 + "…",
        "    26  }",
    ]
    assert "\x1b[35mreturn\x1b[0m \x1b[1;31mrefund" in screen
    assert LINK.findall(screen)[0] == f"vscode://file{root}/a%20b.php:4:11"


def test_no_close_match_stands_above_the_list_and_a_dumb_terminal_gets_no_escapes(root):
    write(root, SHOP)
    screen = on_a_terminal(
        root, FINDFN, "decode a jpeg photograph's exif orientation", "--path", "auth", TERM="dumb"
    )
    assert re.search(r"No close match.*\nPasswords.*auth/passwords.py", screen)
    assert "\x1b" not in screen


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
    # Its path is longer than a line of the terminal.
    name = f"{'folder/' * 12}{NAME}"
    write(root, {name: "".join(" " * n + "if x:\n" for n in range(600)) + " " * 600 + "'a'\n"})
    screen = on_a_terminal(root, FINDFN, "index")
    assert f"{'folder/' * 12}{SHOWN}: parser crashed" in screen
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
