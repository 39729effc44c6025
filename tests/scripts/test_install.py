"""scripts/install, in a fresh clone of the last commit, with no compiler."""

import os
import subprocess
import sys

import pytest

from packager.files import CHECKOUT
from support.files import git
from support.installs import EXE, FOLDER, check_the_server, check_the_shell, output_of
from support.systems import WINDOWS

pytestmark = [pytest.mark.installs, pytest.mark.timeout(900)]
INSTALL = [sys.executable, "scripts/install"]
NO_COMPILER = {**os.environ, "CC": "false", "CXX": "false", "PIP_NO_CACHE_DIR": "1"}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone") / FOLDER
    git(CHECKOUT, "clone", "--quiet", ".", clone)
    output_of(*INSTALL, cwd=clone, env=NO_COMPILER)
    return clone


def program(clone, name):
    return clone / ".venv" / ("Scripts" if WINDOWS else "bin") / f"{name}{EXE}"


async def test_it_searches_and_brings_no_torch(clone, root):
    check_the_shell(program(clone, "findfn"), root)
    await check_the_server(program(clone, "findfn"), root)
    assert "\ntorch==" not in output_of(program(clone, "python"), "-m", "pip", "freeze")
    assert git(clone, "status", "--porcelain") == ""


def test_a_failed_update_leaves_the_working_one(clone, root):
    (clone / "encoder/findfn/encoder/model/table.npy").unlink()
    done = subprocess.run(INSTALL, cwd=clone, env=NO_COMPILER, capture_output=True)
    assert done.returncode == 1
    assert b".venv is as it was." in done.stderr
    assert b"Traceback" not in done.stderr
    check_the_shell(program(clone, "findfn"), root)


def test_pip_installs_from_a_git_url(clone, root):
    pip = [program(clone, "python"), "-m", "pip"]
    output_of(*pip, "uninstall", "--yes", "findfn")
    output_of(*pip, "install", f"git+{CHECKOUT.as_uri()}")
    check_the_shell(program(clone, "findfn"), root)
