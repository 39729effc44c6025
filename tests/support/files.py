"""Small projects on disk."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

from support.systems import WINDOWS

FINDFN = str(Path(sys.executable).with_name("findfn.exe" if WINDOWS else "findfn"))

_RANKING = Path(__file__).parents[1] / "data/ranking/project"
RANKING_PROJECT = {
    path.relative_to(_RANKING).as_posix(): path.read_bytes()
    for path in _RANKING.rglob("*")
    if path.is_file()
}

SHOP = {
    "mail.py": '''
        def send_receipt(order):
            message = EmailMessage()
            smtplib.SMTP(host).send_message(message, order.customer.email)

        def resize_thumbnail(image, width):
            """Shrink a picture to fit. Keeps its proportions."""
            return image.resize((width, image.height * width // image.width))
    ''',
    "auth/passwords.py": """
        class Passwords:
            def hash_password(self, password, salt):
                return hashlib.pbkdf2_hmac("sha256", password, salt, 100000)
    """,
    "web/retry.js": """
        export async function retryWithBackoff(request, attempts) {
          for (let n = 0; n < attempts; n++) { await sleep(2 ** n); await request(); }
        }
    """,
}


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)


def function(name):
    return f"def {name}(value):\n    return handle_{name}(value)\n"


def git(root, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(
        command, cwd=root, capture_output=True, encoding="utf-8", check=True
    ).stdout


def run_findfn(root, *arguments, as_user=False, **options):
    if as_user and WINDOWS:
        pytest.skip("needs POSIX permissions")
    # Root reads and writes anything, unless it gives up that power.
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (as_user and os.geteuid() == 0)
    command = [*drop, FINDFN, *map(str, arguments)]
    result = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", **options)
    if WINDOWS:
        result.stdout, result.stderr = map(_with_slashes, (result.stdout, result.stderr))
    return result


def _with_slashes(output):
    """So that a test need spell a path only one way."""
    return output.replace("\\\\" if output.startswith(("[", "{")) else "\\", "/")


def eventually(observe, expected, seconds=30):
    """For changes that nobody announces. The wait is generous, as speed is for the benchmarks."""
    deadline = time.monotonic() + seconds
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert seen == expected
