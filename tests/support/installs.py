"""Check a findfn that was installed as a user's is."""

import subprocess

from support.editor import editing
from support.files import SHOP, write
from support.systems import WINDOWS

FOLDER = "José's 文件"
EXE = ".exe" * WINDOWS


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_the_shell(findfn, root, **options):
    write(root, SHOP)
    hit = output_of(findfn, "search", "-n", "1", "email the customer", cwd=root, **options)
    assert hit.strip() == "mail.py:1:5: send_receipt"


async def check_the_server(findfn, root):
    """Once the graph is filled, it is hnswlib that answers."""
    write(root, SHOP)
    async with editing(root, command=(str(findfn), "serve")) as editor:
        await editor.ready()
        await editor.until(lambda status: status["graphPending"] == 0)
        assert (await editor.names("email the customer", ranker="semantic"))[0] == "send_receipt"
