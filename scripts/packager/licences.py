"""Every part's licence, in one folder of the build."""

import re
import shutil
from importlib.metadata import Distribution, distributions
from pathlib import Path

from packager.targets import BuildError

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def gather(packages: Path, into: Path) -> None:
    for package in distributions(path=[str(packages)]):
        files = _licence_files(package)
        if not files:
            print("NO LICENCE", package.name, package.metadata["License"])
        for file in files:
            copy = into / f"{package.name}-{package.version}" / Path(*file.parts[1:] or file.parts)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(packages / file, copy)


def _licence_files(package: Distribution) -> list[Path]:
    return [
        Path(file)
        for file in package.files or []
        if "licenses" in file.parts or (_LICENCE_FILE.search(file.name) and file.suffix != ".py")
    ]
