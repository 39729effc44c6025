"""Where training code comes from: packages pinned by a manifest, or folders."""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import urllib.error
import urllib.request
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from findfn.base.errors import FindfnError
from findfn.index.files.walk import walk

BUNDLED_MANIFEST = Path(__file__).parent / "manifest.toml"

# A path inside the project, its size, and a function that reads it.
SourceFile = tuple[PurePosixPath, int, Callable[[], bytes]]


@dataclass(frozen=True)
class Package:
    name: str
    registry: str
    version: str
    archive: str
    sha256: str
    licence: str
    # Folders to read. Empty means all.
    include: list[str] = field(default_factory=list)
    held_out: bool = False


@dataclass
class Manifest:
    packages: list[Package] = field(default_factory=list)
    # Words that mark a folder as not to be read, wherever it appears.
    leave_out: list[str] = field(default_factory=list)
    # By package, file and line.
    questions: dict[str, dict[str, dict[int, str]]] = field(default_factory=dict)


def read_manifest(path: Path) -> Manifest:
    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
        manifest = Manifest(
            [Package(**row) for row in fields["package"]], fields.get("leave_out", [])
        )
        if "questions" in fields:
            for row in (path.parent / fields["questions"]).read_text("utf-8-sig").splitlines():
                package, file, line, question = row.split("\t")
                manifest.questions.setdefault(package, {}).setdefault(file, {})[int(line)] = (
                    question
                )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise FindfnError(f"{path} is not a valid manifest: {error}") from error
    return manifest


def folder_files(root: Path) -> Iterator[SourceFile]:
    for path in sorted(map(Path, walk(root).files)):
        yield PurePosixPath(path.relative_to(root).as_posix()), path.stat().st_size, path.read_bytes


def package_files(package: Package, downloads: Path) -> Iterator[SourceFile]:
    """Read straight from the archive: nothing in it is unpacked or run."""
    for path, size, read in _archive_files(_download(package, downloads)):
        if not package.include or any(map(path.is_relative_to, package.include)):
            yield path, size, read


def _archive_files(archive: Path) -> Iterator[SourceFile]:
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            for info in wheel.infolist():
                yield PurePosixPath(info.filename), info.file_size, partial(wheel.read, info)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (file := tar.extractfile(member)):
                yield PurePosixPath(*PurePosixPath(member.name).parts[1:]), member.size, file.read


def _download(package: Package, downloads: Path) -> Path:
    archive = downloads / package.archive
    if not archive.exists():
        downloads.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=downloads) as scratch:
            try:
                _fetch(package, Path(scratch))
                Path(scratch, package.archive).rename(archive)
            except (OSError, subprocess.CalledProcessError) as error:
                raise FindfnError(f"cannot download {package.archive}: {error}") from error
    with archive.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != package.sha256:
            raise FindfnError(f"{archive} does not have the checksum in the manifest")
    return archive


def _fetch(package: Package, folder: Path) -> None:
    """Ask whichever mirror the machine's own package client is set up with."""
    if package.registry == "debian":
        (folder / package.archive).write_bytes(_from_debian(package))
        return
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    commands = {
        "npm": ["npm", "pack", "--silent", "--", f"{package.name}@{package.version}"],
        "pypi": [*pip, "--platform=any", "--", f"{package.name}=={package.version}"],
    }
    if package.registry not in commands:
        raise FindfnError(f"{package.name}: the registry must be debian, npm or pypi")
    subprocess.run(commands[package.registry], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _from_debian(package: Package) -> bytes:
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = {
        uri for uri in subprocess.check_output(listing, text=True).split() if "/debian" in uri
    }
    initial = package.name[: 4 if package.name.startswith("lib") else 1]
    for mirror in sorted(mirrors):
        pool = "pool/updates/main" if "security" in mirror else "pool/main"
        url = f"{mirror}{pool}/{initial}/{package.name}/{package.archive}"
        with suppress(urllib.error.HTTPError), urllib.request.urlopen(url, timeout=180) as reply:
            return bytes(reply.read())
    raise FileNotFoundError("it is on none of apt's Debian mirrors")
