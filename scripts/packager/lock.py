"""Write scripts/locks: the version and checksum of everything that goes into a build."""

import asyncio
import json
import tempfile
import tomllib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import rattler

from packager.bootstrap import uv
from packager.files import CHECKOUT, DOWNLOADS_LOCK, FINDFN_LOCK, PACKAGER_LOCK, Pin
from packager.targets import GLIBC, MACOS, PYTHON, TARGETS, Target

# Of what conda-forge's CPython depends on, the part that findfn can reach. None is under the GPL.
_CONDA_PACKAGES = "python bzip2 libexpat libffi liblzma libzlib openssl vc14_runtime".split()
_SYSTEMS = {
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": GLIBC},
    "darwin": {"__unix": "0", "__osx": MACOS},
    "win32": {"__win": "10"},
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="also move pins that still fit")
    is_upgrade = parser.parse_args().upgrade
    with tempfile.TemporaryDirectory() as scratch:
        # tokenizers needs it only to download, which findfn never does.
        (unused := Path(scratch, "unused.txt")).write_text("huggingface-hub")
        findfn = ["pyproject.toml", "--extra=models", f"--excludes={unused}"]
        _compile(FINDFN_LOCK, is_upgrade, *findfn, "--no-emit-package=hnswlib")
        _compile(PACKAGER_LOCK, is_upgrade, "--group=packager")
        if is_upgrade:
            _lock_downloads(Path(scratch))


def _compile(lock: Path, is_upgrade: bool, *sources: str) -> None:
    options = ["--universal", "--generate-hashes", "--no-annotate", f"--python-version={PYTHON}"]
    options += ["--custom-compile-command=scripts/lock", *["--upgrade"] * is_upgrade]
    uv("pip", "compile", *sources, *options, "--output-file", lock, cwd=CHECKOUT)


def _lock_downloads(scratch: Path) -> None:
    groups = {f"cpython-{name}": _cpython(target) for name, target in TARGETS.items()}
    groups["uv"] = {
        name: _pin(_on_pypi("uv", target, scratch)["wheels"][0]) for name, target in TARGETS.items()
    }
    hnswlib = _on_pypi("hnswlib==0.8.0", TARGETS["linux-x64"], scratch)
    groups["sources"] = {"hnswlib": _pin(hnswlib["sdist"])}
    plain = {
        group: {name: pin._asdict() for name, pin in pins.items()} for group, pins in groups.items()
    }
    DOWNLOADS_LOCK.write_text(json.dumps(plain, indent=2, sort_keys=True) + "\n", newline="\n")


def _cpython(target: Target) -> dict[str, Pin]:
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _SYSTEMS[target.system].items()
    ]
    solving = rattler.solve(
        ["conda-forge"],
        [f"python {PYTHON}.* *_cpython"],
        platforms=[rattler.Subdir(target.conda), "noarch"],
        virtual_packages=system,
    )
    return {
        record.name.normalized: Pin(record.url, (record.sha256 or b"").hex())
        for record in asyncio.run(solving)
        if record.name.normalized in _CONDA_PACKAGES
    }


def _on_pypi(requirement: str, target: Target, scratch: Path) -> Any:
    (wanted := scratch / "wanted.txt").write_text(requirement)
    options = ["--no-deps", "--format=pylock.toml", f"--python-platform={target.uv}"]
    answer = uv("pip", "compile", wanted, *options, MACOSX_DEPLOYMENT_TARGET=MACOS)
    return tomllib.loads(answer)["packages"][0]


def _pin(file: Any) -> Pin:
    return Pin(file["url"], file["hashes"]["sha256"])
