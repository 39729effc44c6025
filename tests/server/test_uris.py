"""The many ways to name one file."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

from findfn.base.paths import ignores_case
from findfn.index.settings import is_too_wide
from findfn.server import uris
from support.editor import editing, uri_of
from support.files import function, run_findfn, write
from support.systems import windows_only


@pytest.fixture
def shouted(root):
    """The root in another case, on a file system that takes it for the same."""
    write(root, {"Src/Café.py": function("alpha"), "Src/b.py": function("beta")})
    if not ignores_case(root):
        pytest.skip("needs a file system that ignores case")
    return root.with_name(root.name.upper())


def other_spelling(folder):
    name = "sRC/cAFÉ.PY"
    # macOS also takes an accent that is written apart from its letter.
    apart = folder / normalize("NFD", name)
    return apart if apart.exists() else folder / name


async def test_buffers_saves_and_roots_in_another_case(root, shouted):
    file = other_spelling(shouted)
    async with editing(root, shouted) as editor:
        assert (await editor.ready())["files"] == 2
        editor.open(file, function("typed"))
        assert sorted(await editor.names("value")) == ["beta", "typed"]
        write(root, {"Src/Café.py": function("saved")})
        editor.save(file)
        assert sorted(await editor.names("value")) == ["beta", "saved"]
        params = {"textDocument": {"uri": uri_of(file)}, "position": {"line": 0, "character": 0}}
        assert [hit["name"] for hit in await editor.request("findfn/similar", params)] == ["beta"]


def test_the_shell_takes_paths_in_another_case(root, shouted, cache):
    def findfn(*arguments):
        return run_findfn(root, *arguments, check=True).stdout

    assert "2 embedded" in findfn("index")
    assert "0 embedded" in findfn("index", "--root", shouted)
    assert len(list(cache.iterdir())) == 1
    file = other_spelling(shouted)
    assert ": beta" in findfn("search", "--like", f"{file}:1")
    status = json.loads(findfn("status", file, "--json"))
    assert (status["path"], status["indexed"]) == ("Src/Café.py", True)
    assert "1 method in 1 file" in findfn("status", "--exclude", "src/B.PY")
    for glob in ("SRC/b.py", "B.*", f"!{file.name}", shouted / "src/B.py"):
        assert findfn("search", "value", "--path", glob).split()[1:] == ["beta"]


def test_names_that_differ_in_case_are_two_files_where_the_system_says_so(root):
    write(root, {"a.py": "", "A.py": ""})
    spellings = {uris.path_of(uri_of(root / name)) for name in ("a.py", "A.py")}
    assert spellings == set(map(str, root.iterdir()))


@windows_only
def test_a_share_can_be_a_root_unless_it_is_a_whole_disk():
    assert not is_too_wide(Path("//host/code"))
    assert all(map(is_too_wide, map(Path, ["Q:/", "//host/c$", "//wsl.localhost/Debian"])))


def test_localhost_is_this_machine(root):
    assert uris.path_of(root.as_uri().replace("//", "//localhost", 1)) == str(root)


@windows_only
@pytest.mark.parametrize(
    ("folder", "path"),
    [
        ("file:///q%3A/My%20Code", "Q:\\My Code"),
        ("file:///Q:/My%20Code", "Q:\\My Code"),
        ("file://localhost/Code", "\\\\localhost\\code"),
    ],
)
def test_drives_and_shares_survive_the_round_trip(folder, path):
    file = uris.path_of(f"{folder}/c%23/caf%C3%A9.cs")
    assert file == f"{path}\\c#\\café.cs"
    assert uris.Folders([folder]).uri_of(file) == f"{folder}/c%23/caf%C3%A9.cs"
