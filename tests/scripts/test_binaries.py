"""A build is refused if its machine code could not load."""

import shutil
import sys
from pathlib import Path

import pytest
from numpy._core import _multiarray_umath

from packager import binaries
from packager.targets import TARGETS, BuildError, host

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="takes numpy's Linux libraries")


@pytest.fixture
def python(root):
    """A module that needs OpenBLAS, without it."""
    shutil.copy(_multiarray_umath.__file__, root)
    (root / "lib").mkdir()
    return root


def test_a_missing_library_is_named_and_an_unneeded_one_goes(python):
    with pytest.raises(BuildError, match=r"_multiarray_umath\S+ needs libscipy_openblas"):
        binaries.prune_and_check(host(), python)
    libraries = Path(_multiarray_umath.__file__).parents[2] / "numpy.libs"
    shutil.copytree(libraries, python / "lib", dirs_exist_ok=True)
    # Fortran's library may need zlib, which CPython brings.
    for name in ("libz.so.1", "libunneeded.so.1"):
        shutil.copy(_multiarray_umath.__file__, python / "lib" / name)
    binaries.prune_and_check(host(), python)
    left = {path.name for path in (python / "lib").iterdir()} - {"libz.so.1"}
    assert left == {path.name for path in libraries.iterdir()}


def test_code_for_another_platform_is_refused(python):
    with pytest.raises(BuildError, match=f"is for {host().name}"):
        binaries.prune_and_check(TARGETS["darwin-arm64"], python)


def test_code_for_a_newer_system_is_refused(python, monkeypatch):
    monkeypatch.setattr(binaries, "GLIBC", "2.12")
    with pytest.raises(BuildError, match=r"needs version 2\.\d+ of the system"):
        binaries.prune_and_check(host(), python)
