"""The self-contained build: a launcher, CPython, and findfn with its dependencies."""

import shutil
import sys
from pathlib import Path

from packager import binaries, licences
from packager.bootstrap import uv
from packager.cache import cached
from packager.compiler import Headers, hnswlib_wheel, windows_launcher
from packager.cpython import cpython
from packager.files import CHECKOUT, FINDFN_LOCK, run, say
from packager.targets import MACOS, PYTHON, Target, host

_HERE = Path(__file__).parent
# Within site-packages: what nothing in findfn can reach.
_UNUSED = """bin include .lock **/tests **/*.pyi **/*.pxd **/*.h **/*.a **/*.lib **/*.chm
    *.dist-info/RECORD *.dist-info/direct_url.json *.dist-info/uv_*.json
    numpy/_core/include numpy/distutils numpy/f2py numpy/random/_examples
    onnxruntime/capi/libonnxruntime.* onnxruntime/capi/onnxruntime.dll
    onnxruntime/datasets onnxruntime/quantization onnxruntime/tools onnxruntime/transformers
    zstandard/_cffi.* *.pth
    adodbapi isapi pythoncom.py pythonwin pywin32_system32 win32 win32com win32comext""".split()
# What the mcp package imports of pywin32, which relies on a .pth file to be found.
_PYWIN32 = """pywin32_system32/pywintypes*.dll win32/_win32sysloader.pyd win32/win32api.pyd
    win32/win32job.pyd win32/lib/pywintypes.py win32/lib/win32con.py""".split()


def build(target: Target, findfn_wheel: Path, folder: Path) -> None:
    shutil.copytree(_base(target), folder)
    packages = _packages(target, folder)
    _install(target, packages, findfn_wheel)
    _remove(packages, _UNUSED)
    _compile_bytecode(packages / "findfn", folder)
    (folder / "bin").mkdir()
    if target.is_windows:
        shutil.copy(windows_launcher(target), folder / "bin")
    else:
        shutil.copy(_HERE / "launcher.sh", folder / "bin" / "findfn")
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(CHECKOUT / name, folder)


def _base(target: Target) -> Path:
    """All but findfn itself, so it seldom changes."""
    python = cpython(target)
    hnswlib = hnswlib_wheel(target, Headers.within(python, PYTHON))

    def make(draft: Path, _: Path) -> None:
        say(f"Gathering the dependencies for {target.name}")
        shutil.copytree(python, draft / "python")
        packages = _packages(target, draft)
        _install(target, packages, "--require-hashes", "--requirements", FINDFN_LOCK)
        _install(target, packages, hnswlib)
        (draft / "python" / "licenses").rename(draft / "licenses")
        licences.gather(packages, draft / "licenses")
        for file in [file for pattern in _PYWIN32 for file in packages.glob(pattern)]:
            file.rename(packages / file.name)
        _remove(draft / "python", ["include", "libs"])
        _remove(packages, _UNUSED)
        _isolate(target, draft / "python")
        binaries.prune_and_check(target, draft / "python")
        _compile_bytecode(draft / "python" / target.stdlib, draft)

    code = [_HERE / name for name in ("binaries.py", "bundle.py", "licences.py")]
    return cached(f"base-{target.name}", [python.name, hnswlib, FINDFN_LOCK, *code], make)


def _packages(target: Target, folder: Path) -> Path:
    return folder / "python" / target.stdlib / "site-packages"


def _install(target: Target, into: Path, *what: str | Path) -> None:
    options = ["--no-deps", "--only-binary=:all:", "--link-mode=copy", "--no-compile-bytecode"]
    platform = [f"--python-platform={target.uv}", f"--python-version={PYTHON}"]
    where = ["--python", sys.executable, "--target", str(into)]
    uv("pip", "install", *options, *platform, *where, *what, MACOSX_DEPLOYMENT_TARGET=MACOS)


def _remove(folder: Path, patterns: list[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def _isolate(target: Target, python: Path) -> None:
    """With a ._pth file, Python imports from those folders alone, whatever the environment says.

    Unlike the launcher's -I, that also holds for the worker processes.
    """
    if target.is_windows:
        file, folders = python / "python._pth", ["Lib", "DLLs", "Lib/site-packages"]
    else:
        file = python / f"{target.interpreter}._pth"
        folders = [f"../{target.stdlib}{each}" for each in ("", "/lib-dynload", "/site-packages")]
    file.write_text("".join(f"{folder}\n" for folder in folders), newline="\n")


def _compile_bytecode(source: Path, folder: Path) -> None:
    """Unchecked, because unpacking changes the files' times, and the folder may be read-only."""
    python = cpython(host()) / host().interpreter
    options = ["-q", "-f", "--invalidation-mode=unchecked-hash", "-s", str(folder)]
    run(python, "-I", "-B", "-m", "compileall", *options, source)
