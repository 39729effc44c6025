"""The lines that docs/cli.md gives for completion and for fzf, in the real programs."""

import re
import shutil
from pathlib import Path

import pytest

from support.files import SHOP, write
from support.terminal import plain, terminal

DOCS = (Path(__file__).parents[2] / "docs/cli.md").read_text(encoding="utf-8")
SHELLS = {"bash": ["--norc"], "zsh": ["-f"], "fish": ["--no-config"]}
COMPLETED = {
    "sea\ta -n 3 lang:pyth\t kind:val\t": "search a -n 3 lang:python kind:value",
    "'a b' --ki\tty\t path:auth/pa\t": "a b --kind type path:auth/passwords.py",
    "cache cl\t--root w\t": "cache clear --root web",
}


def need(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_filters(root, tmp_path, shell):
    need(shell)
    write(root, SHOP)
    setup = re.search(rf"^(.*findfn completion {shell}.*?) +#", DOCS, re.MULTILINE)[1]
    # fish would wait for this terminal to say what it is.
    env = {"HOME": str(tmp_path), "fish_features": "no-query-term"}
    with terminal(root, shell, *SHELLS[shell], **env) as screen:
        screen.type("autoload -U compinit; compinit -u\n" * (shell == "zsh") + f"{setup}\n")
        for keys, expected in COMPLETED.items():
            # Ctrl-A and Ctrl-E go to the line's ends, to have it printed and not run.
            screen.type(f"findfn {keys}\x01echo \x05 END''ED\n")
            assert re.search(f"\\bfindfn {expected}/? ENDED", plain(screen.read("ENDED")))


def test_fzf_searches_as_you_type_and_opens_the_hit(root):
    need("fzf")
    write(root, SHOP)
    recipe = re.search(r"^ff\(\) \{.*?^\}", DOCS, re.MULTILINE | re.DOTALL)[0]
    with terminal(root, "bash", "-c", f"{recipe}\nff", EDITOR="echo opened") as screen:
        screen.read(">")
        screen.type("-it's lang:cobal")
        screen.read("unknown language")
        screen.type("\x15shrink a picture")
        assert "def resize_thumbnail" in plain(screen.read("Keeps its proportions"))
        screen.type("\r")
        assert "opened +5 ./mail.py" in screen.read()
