"""conda-forge's CPython as a plain folder, which runs from anywhere and holds no links.

No binary is edited, so their signatures hold.
"""

import shutil
from fnmatch import fnmatch
from pathlib import Path

from rattler.package_streaming import extract

from packager.cache import cached
from packager.files import pins
from packager.targets import Target

# Modules for developers, screens, terminals and databases. Some would need libraries that are left out.
_UNUSED = """__pycache__ *.pdb *.ico *.orig config-3.* site-packages test ensurepip idlelib lib2to3
    pydoc_data tkinter turtle* _tkinter.* curses _curses* readline.* _crypt.* nis.* _dbm.* _gdbm.*
    sqlite3 _sqlite3.* _uuid.* _msi.* _test* _ctypes_test.* _xx* xx*""".split()


def cpython(target: Target) -> Path:
    packages = pins(f"cpython-{target.name}")

    def make(draft: Path, scratch: Path) -> None:
        for name, pin in packages.items():
            extract(pin.download(scratch), scratch / name)
            _take(scratch / name, draft, target)

    return cached(f"cpython-{target.name}", [packages, Path(__file__)], make)


def _take(package: Path, into: Path, target: Target) -> None:
    ignore = shutil.ignore_patterns(*_UNUSED)
    if package.name == "python":
        for folder in [target.stdlib, "include", *["DLLs", "libs"] * target.is_windows]:
            shutil.copytree(package / folder, into / folder, ignore=ignore)
        (into / target.stdlib / "site-packages").mkdir()
        (into / target.interpreter).parent.mkdir(exist_ok=True)
        shutil.copy(package / target.interpreter, into / target.interpreter)
    (into / target.shared_libraries).mkdir(exist_ok=True)
    for pattern in ("lib/*.so*", "lib/*.dylib", "*.dll", "Library/bin/*.dll"):
        for library in package.glob(pattern):
            if not fnmatch(library.name, "libpython*"):  # the program has its own copy
                shutil.copy(library, into / target.shared_libraries)
    if (licences := package / "info" / "licenses").exists():
        shutil.copytree(licences, into / "licenses" / package.name)
