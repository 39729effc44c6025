"""Install findfn into .venv. It needs no compiler, and is safe to run again."""

import json
import os
import shutil
import signal
import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from packaging.specifiers import SpecifierSet

from packager.bootstrap import findfn_wheel, uv
from packager.compiler import Headers, hnswlib_wheel
from packager.cpython import cpython
from packager.files import CHECKOUT, FINDFN_LOCK, TOOLS, once, run, say
from packager.targets import PYTHON, BuildError, host

_ABOUT_ITSELF = """import json, sysconfig as s
print(json.dumps([s.get_python_version(), s.get_config_var("EXT_SUFFIX"), s.get_path("include")]))"""


def main() -> None:
    ArgumentParser(description=__doc__).parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    venv = (CHECKOUT / ".venv").resolve()
    programs = venv / ("Scripts" if host().is_windows else "bin")
    python = programs / ("python.exe" if host().is_windows else "python")
    _refuse_if_in_use(python.with_stem("findfn"))
    base, headers = _choose_python([python, Path(sys.executable)])
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        wheels = [hnswlib_wheel(host(), headers), findfn_wheel(scratch)]
        say(f"Installing findfn for Python {headers.version}")
        with restored_on_failure(venv):
            if base != python:
                uv("venv", "--clear", "--no-project", "--python", base, venv)
            options = ["--reinstall", "--only-binary=:all:", "--compile-bytecode"]
            # A relative path, because uv splits this option at spaces.
            options += [f"--constraints={FINDFN_LOCK.name}", f"--python={python}"]
            uv("pip", "install", *options, "pip", *wheels, cwd=FINDFN_LOCK.parent)
            _try_out(python, scratch)
    say(f"Installed {programs / 'findfn'}")


def headers_of(python: Path) -> Headers:
    """If findfn can be installed for this Python. If not, the error says why."""
    version, suffix, include = json.loads(run(python, "-I", "-c", _ABOUT_ITSELF))
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    if version not in SpecifierSet(project["requires-python"]):
        raise BuildError(f"Python {version} is outside {project['requires-python']}")
    if suffix != host().extension_suffix(version):
        raise BuildError(f"Python {version} is not the usual CPython for {host().name}")
    if not Path(include, "Python.h").exists():
        raise BuildError(f"Python {version} was installed without its headers")
    return Headers(version, Path(include))


@contextmanager
def restored_on_failure(folder: Path) -> Iterator[None]:
    """The copy is made of hard links, so files must be replaced and not edited, as uv does."""
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}-", dir=folder.parent) as aside:
        before = Path(aside, "before")
        if folder.exists():
            shutil.copytree(folder, before, symlinks=True, copy_function=_link)
        try:
            yield
        except BaseException:
            if folder.exists():
                folder.rename(Path(aside, "failed"))
            if before.exists():
                before.rename(folder)
                say(f"{folder} is as it was.")
            raise


def _link(source: str, copy: str) -> None:
    try:
        os.link(source, copy)
    except OSError:  # some file systems have no hard links
        shutil.copy2(source, copy)


def _refuse_if_in_use(program: Path) -> None:
    """Windows can neither replace the files of a running program nor move their folder."""
    if host().is_windows and program.exists():
        try:
            program.open("r+b").close()
        except PermissionError:
            raise BuildError("findfn is running. Close its editors, and try again.") from None


def _choose_python(candidates: list[Path]) -> tuple[Path, Headers]:
    for python in filter(Path.exists, candidates):
        try:
            return python, headers_of(python)
        except (BuildError, OSError) as error:
            reason = error
    say(f"{reason}, so findfn gets a Python {PYTHON} of its own.")
    # Not in the cache, which may be cleared while .venv still needs it.
    source = cpython(host())
    own = once(TOOLS / source.name, lambda to, _: shutil.copytree(source, to, dirs_exist_ok=True))
    return own / host().interpreter, Headers.within(own, PYTHON)


def _try_out(python: Path, scratch: Path) -> None:
    (project := scratch / "project").mkdir()
    (project / "a.py").write_text("def add_numbers(a, b):\n    return a + b\n")
    run(python, "-I", "-c", "import hnswlib")
    search: list[str | Path] = [python.with_stem("findfn"), "search", "add two numbers"]
    answer = run(*search, cwd=project, FINDFN_CACHE_DIR=str(scratch / "cache"))
    if "add_numbers" not in answer:
        raise BuildError(f"the new findfn failed a trial search:\n{answer}")
