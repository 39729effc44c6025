"""This platform's archive, unpacked as a user does."""

import os
import shutil
import sys

import pytest

from findfn.cli import VERSION
from packager.files import CHECKOUT
from packager.install import headers_of
from packager.targets import BuildError, host
from support.files import write
from support.installs import EXE, FOLDER, check_the_server, check_the_shell, output_of

pytestmark = [pytest.mark.installs, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    options = ["--platform", "host", "--only", "archive"]
    output_of(sys.executable, CHECKOUT / "scripts/release", *options)
    suffix = "zip" if host().is_windows else "tar.gz"
    folder = tmp_path_factory.mktemp("unpacked") / FOLDER
    shutil.unpack_archive(CHECKOUT / f"dist/findfn-{VERSION}-{host().name}.{suffix}", folder)
    return folder / "findfn"


def test_it_runs_through_a_link_and_ignores_other_python_code(build, root, tmp_path):
    trap = "import os; os._exit(3)"
    traps = dict.fromkeys(["numpy.py", "sitecustomize.py", "findfn/__init__.py"], trap)
    write(root, traps)
    (link := tmp_path / f"linked{EXE}").symlink_to(build / f"bin/findfn{EXE}")
    others = dict.fromkeys(["PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "PATH"], str(root))
    check_the_shell(link, root, env={**os.environ, **others})


async def test_it_serves(build, root):
    await check_the_server(build / f"bin/findfn{EXE}", root)


def test_trimming_left_all_that_findfn_imports(build):
    program = """
import importlib, pathlib, tokenizers, findfn.cli
packages = pathlib.Path(findfn.cli.__file__).parents[2]
for file in packages.glob("findfn/**/[!_]*.py"):
    if not {"training", "windows.py"} & set(file.parts):
        importlib.import_module(".".join(file.relative_to(packages).with_suffix("").parts))
for grammar in packages.glob("tree_sitter_*/__init__.py"):
    print(importlib.import_module(grammar.parent.name).__name__)
"""
    assert "tree_sitter_python" in output_of(build / "python" / host().interpreter, "-c", program)


def test_it_holds_bytecode_for_every_module_and_no_links(build):
    files = list(build.rglob("*"))
    sources = {path.with_suffix("") for path in files if path.suffix == ".py"}
    compiled = [path for path in files if path.suffix == ".pyc"]
    assert sources == {path.parents[1] / path.name.rsplit(".", 2)[0] for path in compiled}
    # These flags mean that the source's time is not checked, which unpacking may have changed.
    assert {path.read_bytes()[4] for path in compiled} == {0b01}
    assert not any(path.is_symlink() for path in files)


def test_every_package_has_its_licence(build):
    licensed = {path.name for path in (build / "licenses").glob("*/") if any(path.iterdir())}
    packages = {path.stem for path in build.rglob("site-packages/*.dist-info")}
    wanted = {*packages, "python", "openssl"} - {f"findfn-{VERSION}"}
    assert "hnswlib-0.8.0" in wanted
    assert wanted <= licensed


def test_install_would_not_use_a_python_without_headers(build):
    with pytest.raises(BuildError, match="without its headers"):
        headers_of(build / "python" / host().interpreter)
