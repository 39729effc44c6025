"""Every part's licence, in one folder of the build."""

import re
import shutil
from importlib.metadata import Distribution
from pathlib import Path

from packager.targets import BuildError

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_APACHE = "License :: OSI Approved :: Apache Software License"


def gather(packages: Path, into: Path) -> None:
    """Add the Python packages' licences to CPython's, which `into` already holds."""
    # OpenSSL's is the plain Apache License. Our models need that, as do wheels that only name it.
    apache = shutil.copy(into / "openssl" / "LICENSE.txt", into / "Apache-2.0.txt")
    for info in packages.glob("*.dist-info"):
        package = Distribution.at(info)
        folder = into / info.stem
        folder.mkdir()
        for file in _licence_files(package):
            copy = folder.joinpath(*[part for part in file.parts if part != info.name])
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(packages / file, copy)
        if not any(folder.iterdir()):
            if _APACHE not in package.metadata.get_all("Classifier", []):
                raise BuildError(f"the wheel of {package.name} has no licence file to ship")
            shutil.copy(apache, folder)


def _licence_files(package: Distribution) -> list[Path]:
    return [
        Path(file)
        for file in package.files or []
        if file.suffix != ".py" and ("licenses" in file.parts or _LICENCE_FILE.search(file.name))
    ]
