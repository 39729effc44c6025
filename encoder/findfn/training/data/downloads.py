"""Fetch a pinned archive through the mirror that the machine's own package client is set up with.

The benchmarks use this where findfn is not installed, so it must need no other library.
"""

import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from findfn.base.checksums import sha256_of
from findfn.base.errors import FindfnError


@dataclass(frozen=True)
class Release:
    name: str
    registry: str
    version: str
    archive: str
    sha256: str


def download(release: Release, folder: Path) -> Path:
    """The checked archive. One that `folder` holds already is not fetched again."""
    archive = folder / release.archive
    if not archive.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            try:
                _fetch(release, Path(scratch))
                Path(scratch, release.archive).rename(archive)
            except (OSError, subprocess.CalledProcessError) as error:
                raise FindfnError(f"cannot download {release.archive}: {error}") from error
    if sha256_of(archive) != release.sha256:
        raise FindfnError(f"{archive} does not have the checksum in the manifest")
    return archive


def _fetch(release: Release, folder: Path) -> None:
    if release.registry == "debian":
        (folder / release.archive).write_bytes(_from_debian(release))
        return
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    # A wheel's name ends in its platforms, which need not be this machine's.
    platform = release.archive.rpartition("-")[2].partition(".")[0]
    commands = {
        "npm": ["npm", "pack", "--silent", "--", f"{release.name}@{release.version}"],
        "pypi": [*pip, f"--platform={platform}", "--", f"{release.name}=={release.version}"],
    }
    if release.registry not in commands:
        raise FindfnError(f"{release.name}: the registry must be debian, npm or pypi")
    subprocess.run(commands[release.registry], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _from_debian(release: Release) -> bytes:
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = {
        uri for uri in subprocess.check_output(listing, text=True).split() if "/debian" in uri
    }
    initial = release.name[: 4 if release.name.startswith("lib") else 1]
    for mirror in sorted(mirrors):
        pool = "pool/updates/main" if "security" in mirror else "pool/main"
        url = f"{mirror}{pool}/{initial}/{release.name}/{release.archive}"
        with suppress(urllib.error.HTTPError), urllib.request.urlopen(url, timeout=180) as reply:
            return bytes(reply.read())
    raise FileNotFoundError("it is on none of apt's Debian mirrors")
