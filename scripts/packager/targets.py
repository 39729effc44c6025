"""The platforms that findfn is built for, under VS Code's names for them."""

from __future__ import annotations

import platform
import sys
from typing import NamedTuple

PYTHON = "3.11"
# The oldest systems that onnxruntime's wheels run on.
GLIBC = "2.28"
MACOS = "14.0"


class BuildError(Exception):
    """A failure whose message is all that the user needs."""


class Target(NamedTuple):
    name: str
    conda: str
    uv: str
    zig: str
    wheel: str
    extension: str  # how the file name of an extension module ends, after Python's version

    @property
    def system(self) -> str:
        return self.name.split("-")[0]

    @property
    def is_windows(self) -> bool:
        return self.system == "win32"

    @property
    def interpreter(self) -> str:
        return "python.exe" if self.is_windows else "bin/python3"

    @property
    def stdlib(self) -> str:
        return "Lib" if self.is_windows else f"lib/python{PYTHON}"

    @property
    def shared_libraries(self) -> str:
        """The folder in which the interpreter finds them."""
        return "." if self.is_windows else "lib"

    def extension_suffix(self, version: str) -> str:
        return f".{'cp' if self.is_windows else 'cpython-'}{undotted(version)}-{self.extension}"


def _linux(name: str, conda: str, cpu: str) -> Target:
    manylinux = f"manylinux_{GLIBC.replace('.', '_')}"
    zig = f"{cpu}-linux-gnu.{GLIBC}"
    return Target(
        name, conda, f"{cpu}-{manylinux}", zig, f"{manylinux}_{cpu}", f"{cpu}-linux-gnu.so"
    )


TARGETS = {
    target.name: target
    for target in [
        _linux("linux-x64", "linux-64", "x86_64"),
        _linux("linux-arm64", "linux-aarch64", "aarch64"),
        Target(
            "darwin-arm64",
            "osx-arm64",
            "aarch64-apple-darwin",
            f"aarch64-macos.{MACOS}",
            f"macosx_{MACOS.replace('.', '_')}_arm64",
            "darwin.so",
        ),
        Target(
            "win32-x64",
            "win-64",
            "x86_64-pc-windows-msvc",
            "x86_64-windows-gnu",
            "win_amd64",
            "win_amd64.pyd",
        ),
    ]
}


def undotted(version: str) -> str:
    return version.replace(".", "")


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part)


def host() -> Target:
    system, machine = sys.platform, platform.machine()
    if system == "win32":
        return TARGETS["win32-x64"]  # which Windows on Arm also runs
    cpu = {"x86_64": "x64", "aarch64": "arm64"}.get(machine, machine)
    target = TARGETS.get(f"{system}-{cpu}")
    if target is None:
        raise BuildError(f"there is no build for {system} on {machine}, only {', '.join(TARGETS)}")
    name, oldest, found = (
        ("macOS", MACOS, platform.mac_ver()[0])
        if system == "darwin"
        else ("glibc", GLIBC, platform.libc_ver()[1] * (platform.libc_ver()[0] == "glibc"))
    )
    if numbers(found) < numbers(oldest):
        raise BuildError(f"findfn needs {name} {oldest} or newer, and this is {found or 'musl'}")
    return target
