"""What goes into a build is pinned, and the pins agree with pyproject.toml."""

import hashlib
import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from packager.files import CHECKOUT, FINDFN_LOCK, PACKAGER_LOCK, Pin, once, pins
from packager.targets import PYTHON, TARGETS, BuildError

PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
PROJECT = PYPROJECT["project"]


@pytest.mark.parametrize(
    ("lock", "wanted"),
    [
        (FINDFN_LOCK, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["models"]),
        (PACKAGER_LOCK, PYPROJECT["dependency-groups"]["packager"]),
    ],
    ids=["findfn", "packager"],
)
def test_each_requirement_has_a_pin_that_fits(lock, wanted):
    pinned = re.findall(r"^(\S+)==(\S+).*\\\n +--hash=sha256:", lock.read_text(), re.MULTILINE)
    pinned += re.findall(r"(.*)-(.*)\.tar\.gz", pins("sources")["hnswlib"].file_name)
    for requirement in map(Requirement, wanted):
        versions = [each for name, each in pinned if name == canonicalize_name(requirement.name)]
        fitting = list(requirement.specifier.filter(versions))
        assert versions and fitting == versions, f"run scripts/lock, for {requirement}"


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_each_platform_has_its_python_and_its_uv(target):
    assert f"/{target.conda}/python-{PYTHON}." in pins(f"cpython-{target.name}")["python"].url
    assert target.wheel.rpartition("_")[2] in pins("uv")[target.name].file_name


def test_a_download_with_another_checksum_leaves_nothing(root):
    (file := root / "part.bin").write_bytes(b"as pinned")
    pin = Pin(file.as_uri(), hashlib.sha256(b"as pinned").hexdigest())

    def fetch(name):
        return once(root / "cache" / name, lambda draft, _: pin.download(draft))

    assert (fetch("first") / "part.bin").read_bytes() == b"as pinned"
    file.write_bytes(b"changed")
    with pytest.raises(BuildError, match="checksum"):
        fetch("second")
    assert [*(root / "cache").iterdir()] == [fetch("first")]
