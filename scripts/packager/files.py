"""Pinned downloads, folders that are made once, and the running of tools."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from packager.targets import BuildError

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = CHECKOUT / ".tools"
LOCKS = CHECKOUT / "scripts" / "locks"
DOWNLOADS_LOCK = LOCKS / "downloads.json"
FINDFN_LOCK = LOCKS / "findfn.txt"
PACKAGER_LOCK = LOCKS / "packager.txt"


class Pin(NamedTuple):
    url: str
    sha256: str

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]

    def download(self, folder: Path) -> Path:
        say(f"Downloading {self.file_name}")
        try:
            with urlopen(self.url, timeout=180) as response:
                content = response.read()
        except (OSError, HTTPException) as error:
            raise BuildError(f"cannot download {self.url}: {error}") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise BuildError(f"{self.url} does not have the checksum in {DOWNLOADS_LOCK.name}")
        (folder / self.file_name).write_bytes(content)
        return folder / self.file_name


def pins(group: str) -> dict[str, Pin]:
    return {
        name: Pin(**pin) for name, pin in json.loads(DOWNLOADS_LOCK.read_bytes())[group].items()
    }


def once(folder: Path, make: Callable[[Path, Path], object]) -> Path:
    """Unless the folder exists, have `make(draft, scratch)` fill a draft, which then becomes it."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            make(draft, Path(scratch))
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():  # if it does, another process was quicker
                    raise
    return folder


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None, **env: str) -> str:
    """Return what it printed. Its errors are shown only if it fails."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise BuildError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout
