#!/usr/bin/env python3
"""Time how soon `findfn serve` (from PATH) shows changes to a copy of Django that nobody announces."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from client import Client
from workspaces import unpack


def git(root: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def add_method(file: Path, name: str) -> None:
    with file.open("a") as source:
        source.write(f"\n\ndef {name}(value):\n    return value\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        django = unpack(Path(__file__).parent / "queries/django.source.json")
        root = Path(
            shutil.copytree(
                django, Path(scratch, "django"), ignore=shutil.ignore_patterns("locale", "docs")
            )
        )
        for command in ("init -b first", "add .", "commit -m first", "checkout -b second"):
            git(root, *command.split())
        for number, file in enumerate(sorted(root.glob("django/**/*.py"))[:300]):
            add_method(file, f"added_{number}")
        git(root, "commit", "-am", "second")
        git(root, "checkout", "first")

        with Client(root, Path(scratch, "cache")) as client:

            def measure(
                label: str, change: Callable[[], object], has_shown: Callable[[dict], bool]
            ) -> None:
                # Only the status is asked for, as a search would check the files itself.
                while (before := client.wait_until_ready())["graphPending"]:
                    time.sleep(0.2)
                change()
                started = time.perf_counter()
                while not has_shown(now := client.status()) or now["state"] != "ready":
                    time.sleep(0.005)
                embedded = now["embedded"] - before["embedded"]
                print(f"{label:32} {time.perf_counter() - started:5.2f} s, {embedded} embedded")

            count = client.wait_until_ready()["methods"]
            text, utils = root / "django/utils/text.py", root / "django/utils"
            measure(
                "checkout of 300 changed files",
                lambda: git(root, "checkout", "second"),
                lambda s: s["methods"] == count + 300,
            )
            measure(
                "checkout back",
                lambda: git(root, "checkout", "first"),
                lambda s: s["methods"] == count,
            )
            measure("edit", lambda: add_method(text, "fresh"), lambda s: s["methods"] == count + 1)
            measure("deletion", text.unlink, lambda s: s["methods"] < count)
            embedded = client.status()["embedded"]
            measure(
                "folder rename",
                lambda: utils.rename(root / "django/tools"),
                lambda s: s["embedded"] > embedded,
            )
            # An ignore rule holds only for files that git does not track.
            git(root, "rm", "-r", "--cached", "tests")
            measure(
                "ignore rule",
                lambda: (root / ".gitignore").write_text("tests\n"),
                lambda s: s["methods"] < count / 2,
            )
            measure(
                "ignore rule removed",
                (root / ".gitignore").unlink,
                lambda s: s["methods"] > count / 2,
            )


if __name__ == "__main__":
    main()
