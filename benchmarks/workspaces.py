"""Download and unpack the pinned projects that the queries are about."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HOME = Path(os.environ.get("BENCH_HOME", Path(tempfile.gettempdir()) / "findfn-bench"))


def unpack(source_file: Path) -> Path:
    """Return the folder of the project that a `NAME.source.json` pins."""
    source = json.loads(source_file.read_text())
    root = HOME / source["name"]
    if root.exists():
        return root
    HOME.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        archive = _download(source, Path(scratch))
        tree = Path(scratch, "tree")
        tree.mkdir()
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, tree, "zip")
        else:
            subprocess.run(["tar", "xf", archive, "-C", tree, "--strip-components=1"], check=True)
        tree.rename(root)
    return root


def _download(source: dict[str, str], folder: Path) -> Path:
    # From this checkout, so that score.py runs on a Python that has nothing installed.
    sys.path.insert(0, str(Path(__file__).parents[1] / "encoder"))
    from findfn.base.errors import FindfnError
    from findfn.training.data.downloads import Release, download

    fields = ("package", "registry", "version", "archive", "sha256")
    try:
        return download(Release(*(source[field] for field in fields)), folder)
    except FindfnError as error:
        raise SystemExit(str(error)) from None


def linux() -> Path:
    """Debian's `linux-source-6.1`. The mirrors keep only its newest revision, so it is not pinned."""
    package = "linux-source-6.1"
    root = HOME / package
    if not root.exists():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as scratch:
            subprocess.run(["apt-get", "download", package], cwd=scratch, check=True)
            (deb,) = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg-deb", "-x", deb, "."], cwd=scratch, check=True)
            subprocess.run(["tar", "xf", f"usr/src/{package}.tar.xz"], cwd=scratch, check=True)
            Path(scratch, package).rename(root)
    return root
