"""All that is compiled: hnswlib, which has no wheels, and the launcher for Windows."""

import shutil
import sys
import tarfile
from collections.abc import Sequence
from importlib.metadata import distribution, version
from pathlib import Path
from typing import NamedTuple

from packager.cache import CACHE, cached
from packager.files import pins, run, say
from packager.targets import Target, undotted

_HERE = Path(__file__)
# zig links these into what it makes.
_ZIG_LICENCES = {
    "zig.txt": "LICENSE",
    "libcxx.txt": "lib/libcxx/LICENSE.TXT",
    "libcxxabi.txt": "lib/libcxxabi/LICENSE.TXT",
    "libunwind.txt": "lib/libunwind/LICENSE.TXT",
    "mingw.txt": "lib/libc/mingw/COPYING",
}


class Headers(NamedTuple):
    """What it takes to compile for one version of Python."""

    version: str
    include: Path

    @classmethod
    def within(cls, prefix: Path, version: str) -> "Headers":
        return cls(version, next(prefix.glob("include/**/Python.h")).parent)


def hnswlib_wheel(target: Target, python: Headers) -> Path:
    """Upstream's source as it is, for any processor of the target's kind."""
    pin = pins("sources")["hnswlib"]
    release = pin.file_name.removesuffix(".tar.gz")
    abi = f"cp{undotted(python.version)}"

    def make(draft: Path, scratch: Path) -> None:
        with tarfile.open(pin.download(scratch)) as archive:
            archive.extractall(scratch)  # its checksum was checked
        source, wheel = scratch / release, scratch / "wheel"
        info = wheel / f"{release}.dist-info"
        info.mkdir(parents=True)
        module = f"hnswlib{target.extension_suffix(python.version)}"
        say(f"Compiling hnswlib for {target.name}, which takes a minute or two")
        _zig("c++", target, _hnswlib_arguments(target, python, source), scratch / module)
        shutil.move(scratch / module, wheel)
        shutil.copy(source / "PKG-INFO", info / "METADATA")
        tag = f"{abi}-{abi}-{target.wheel}"
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
        _copy_licences(source, info / "licenses")
        run(sys.executable, "-m", "wheel", "pack", "--dest-dir", draft, wheel)

    inputs = [pin, target, version("ziglang"), version("pybind11"), _HERE]
    return next(cached(f"hnswlib-{abi}-{target.name}", inputs, make).glob("*.whl"))


def windows_launcher(target: Target) -> Path:
    source = _HERE.with_name("launcher.c")

    def make(draft: Path, _: Path) -> None:
        _zig("cc", target, [source, "-Os", "-municode"], draft / "findfn.exe")

    return cached("launcher", [source, version("ziglang"), _HERE], make) / "findfn.exe"


def _hnswlib_arguments(target: Target, python: Headers, source: Path) -> list[str | Path]:
    pybind11 = distribution("pybind11").locate_file("pybind11/include")
    linking = {
        "linux": [],
        "darwin": ["-undefined", "dynamic_lookup", "-Wl,-install_name,hnswlib"],
        "win32": [
            "-DMS_WIN64",
            f"{python.include.parent}/libs/python{undotted(python.version)}.lib",
        ],
    }
    return [
        source / "python_bindings" / "bindings.cpp",
        *"-O3 -DNDEBUG -std=c++17 -shared -fvisibility=hidden -w".split(),
        # hnswlib has no vector code for Arm. These let the compiler write it.
        *"-fassociative-math -fno-signed-zeros -fno-trapping-math".split(),
        *[f"-I{folder}" for folder in (source / "hnswlib", pybind11, python.include)],
        f"-idirafter{python.include.parent}",  # Debian's pyconfig.h includes another from there
        *linking[target.system],
    ]


def _zig(command: str, target: Target, arguments: Sequence[str | Path], output: Path) -> None:
    options = ["-target", target.zig, "-mcpu=baseline", "-s", "-o", str(output)]
    caches = {f"ZIG_{kind}_CACHE_DIR": str(CACHE / "zig") for kind in ("GLOBAL", "LOCAL")}
    run(sys.executable, "-m", "ziglang", command, *options, *arguments, cwd=None, **caches)


def _copy_licences(source: Path, into: Path) -> None:
    into.mkdir()
    shutil.copy(source / "LICENSE", into)
    pybind11 = distribution("pybind11").read_text("licenses/LICENSE")
    assert pybind11
    (into / "pybind11.txt").write_text(pybind11, "utf-8")
    for name, path in _ZIG_LICENCES.items():
        shutil.copy(str(distribution("ziglang").locate_file(f"ziglang/{path}")), into / name)
