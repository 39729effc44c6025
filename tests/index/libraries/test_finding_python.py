import os
from base64 import urlsafe_b64encode
from hashlib import sha256

import pytest

from findfn.index.libraries.contents import list_files
from findfn.index.libraries.finders import find_libraries
from support.files import write
from support.installed import bare_home, distribution, environment, python, summary


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    return bare_home(monkeypatch, tmp_path)


def test_direct_ones_come_first_then_the_standard_library(root, home):
    distribution(python(home / "base"), "hidden", "1")
    site = environment(root / ".venv", home / "base")
    for name, version in (("urllib3", "2.2.1"), ("requests", "2.32.0"), ("PyYAML", "6.0")):
        distribution(site, name, version)
    write(root, {"requirements.txt": "requests[socks]>=2  # urllib3\npyyaml\n"})
    found = find_libraries([root])
    # The base was upgraded after the environment noted 3.12.1.
    assert summary(found) == ["PyYAML 6.0*", "requests 2.32.0*", "python 3.12.4*", "urllib3 2.2.1"]
    assert (found[1].place, found[1].members) == (site, ("requests",))
    assert list(list_files(found[2])) == ["os.py"]


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[project]\ndependencies = [\"My_Lib>=1; os_name != 'x'\"]"},
        {"pyproject.toml": b'\xef\xbb\xbf[project.optional-dependencies]\r\na = ["my.lib"]'},
        {"pyproject.toml": '[dependency-groups]\ndev = [{include-group = "a"}, "my-lib"]'},
        {"pyproject.toml": '[tool.poetry.group.dev.dependencies]\nmy-lib = "^1"'},
        {"Pipfile": '[packages]\nmy-lib = "*"'},
        {"setup.cfg": "[options]\ninstall_requires =\n    six\n    my-lib>=1\n[other]\nx = 1"},
        {"setup.py": 'setup(install_requires=["my-lib>=1"])'},
        {"requirements.txt": "six\r\nmy-lib==1\r\n".encode("utf-16")},
        {"requirements/base.txt": "git+https://example.com/a.git#egg=my-lib"},
        {"dev-requirements.txt": "my-lib", "pyproject.toml": "[broken"},
        {"environment.yml": "dependencies:\n  - my-lib=1"},
        {"services/api/requirements.txt": "my-lib", "pyproject.toml": "project = 3"},
    ],
)
def test_each_manifest_names_direct_ones(root, files):
    site = environment(root / "env")
    distribution(site, "my-lib", "1")
    distribution(site, "other", "1")
    write(root, files)
    assert summary(find_libraries([root])) == ["my-lib 1*", "other 1"]


def test_a_namespace_package_is_split_among_its_distributions(root):
    site = environment(root / ".venv")
    distribution(site, "protobuf", "5", {"google/protobuf/message.py": ""})
    distribution(site, "google-auth", "2", {"google/auth/jwt.py": "", "google/oauth2/id.py": ""})
    assert [list(list_files(each)) for each in find_libraries([root])] == [
        ["google/auth/jwt.py", "google/oauth2/id.py"],
        ["google/protobuf/message.py"],
    ]


def test_distributions_without_a_record(root):
    files = {"PyYAML-6.0-py3.12.egg-info/top_level.txt": "yaml\n..\n", "yaml/loader.py": ""}
    write(environment(root / ".venv"), files | {"six-1.16.0.egg-info": "", "six.py": ""})
    found = {each.label: list(list_files(each)) for each in find_libraries([root])}
    assert found == {"PyYAML 6.0": ["yaml/loader.py"], "six 1.16.0": ["six.py"]}


def test_editable_installs_are_working_copies_but_the_project_is_none(root, home):
    site = environment(root / ".venv")
    write(home, {"my lib/src/lib.py": "", "old/old.py": ""})
    write(root, {"packages/inner/inner.py": ""})
    for name, folder in (
        ("app", root),
        ("inner", root / "packages/inner"),
        ("lib", home / "my lib"),
    ):
        distribution(site, name, "1", {}, editable=folder)
    write(site, {"old.egg-link": f"{home / 'old'}\n."})
    found = [(each.name, each.place, each.is_editable) for each in find_libraries([root])]
    assert found == [("lib", home / "my lib", True), ("old", home / "old", True)]


def test_system_packages_are_included_on_request_and_hidden_by_name(root, home):
    shared = python(home / "base")
    site = environment(root / ".venv", home / "base", "include-system-site-packages = true")
    for place, name, version in ((shared, "a", "1"), (shared, "b", "1"), (site, "a", "2")):
        distribution(place, name, version)
    assert summary(find_libraries([root]), "pypi") == ["a 2", "b 1"]


def test_the_nearest_environment_wins(root, home, monkeypatch):
    def found():
        return summary(find_libraries([root]), "pypi")

    write(root, {"main.py": ""})
    distribution(python(home / "system"), "system", "1")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (home / "shims", home / "system/bin"))))
    write(home, {"shims/python3": "#!/bin/sh"})
    assert found() == ["system 1"]
    distribution(python(home / ".pyenv/versions/3.11.9", "3.11.9"), "older", "1")
    distribution(python(home / ".pyenv/versions/3.11.10", "3.11.10"), "pyenv", "1")
    write(root, {".python-version": "3.11\n"})
    assert found() == ["pyenv 1"]
    distribution(python(home / "conda"), "conda", "1")
    monkeypatch.setenv("CONDA_PREFIX", str(home / "conda"))
    assert found() == ["conda 1"]
    distribution(environment(home / "active"), "active", "1")
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "active"))
    assert found() == ["active 1"]
    distribution(environment(home / ".virtualenvs/project-x"), "pipenv", "1")
    write(home, {".virtualenvs/project-x/.project": str(root)})
    assert found() == ["pipenv 1"]
    distribution(environment(root / "any"), "any", "1")
    assert found() == ["any 1"]
    distribution(environment(root / ".venv"), "venv", "1")
    assert found() == ["venv 1"]
    monkeypatch.setenv("VIRTUAL_ENV", str(root / "any"))
    assert found() == ["any 1"]


def test_poetry_names_its_environment_after_the_folder(root, home, monkeypatch):
    monkeypatch.setenv("POETRY_CACHE_DIR", str(home / "poetry"))
    mark = urlsafe_b64encode(sha256(os.path.normcase(root).encode()).digest())[:8].decode()
    distribution(environment(home / f"poetry/virtualenvs/app-{mark}-py3.12"), "ours", "1")
    distribution(environment(home / "poetry/virtualenvs/app-AAAAAAAA-py3.12"), "theirs", "1")
    write(root, {"pyproject.toml": '[tool.poetry]\nname = "app"'})
    assert summary(find_libraries([root])) == ["ours 1"]


def test_a_python_laid_out_for_windows(root, home):
    header = '#define PY_VERSION "3.13.1"'
    write(
        home,
        {"Python/Lib/os.py": "", "Python/python.exe": "", "Python/include/patchlevel.h": header},
    )
    write(root, {".venv/pyvenv.cfg": f"home = {home / 'Python'}\r\nversion = 3.13.1\r\n"})
    distribution(root / ".venv/Lib/site-packages", "a", "1")
    assert summary(find_libraries([root])) == ["python 3.13.1*", "a 1"]


def test_a_stray_script_does_not_bring_in_the_systems_python(root, home, monkeypatch):
    python(home / "system")
    monkeypatch.setenv("PATH", str(home / "system/bin"))
    write(root, {"package.json": "{}", "tools/release.py": "", "docs/requirements.txt": "sphinx"})
    assert find_libraries([root]) == []


def test_a_subfolder_has_the_environment_of_its_repository(root):
    distribution(environment(root / ".venv"), "a", "1")
    write(root, {"src/app/main.py": "", "requirements.txt": "a", ".git/HEAD": ""})
    assert summary(find_libraries([root / "src/app"])) == ["a 1*"]
