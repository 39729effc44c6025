"""Where training code comes from: packages pinned by a manifest, or folders."""

import tarfile
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from findfn.base.errors import FindfnError
from findfn.index.files.walk import walk
from findfn.training.data.downloads import Release, download

BUNDLED_MANIFEST = Path(__file__).parent / "manifest.toml"

# A path inside the project, its size, and a function that reads it.
SourceFile = tuple[PurePosixPath, int, Callable[[], bytes]]


@dataclass(frozen=True)
class Package(Release):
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
    for path, size, read in _archive_files(download(package, downloads)):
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
