"""In a repository the files are git's. Git itself gives the expected values."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from findfn.index.files.walk import walk
from support.files import git, write
from support.systems import linux_only, posix_only, set_home


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    set_home(monkeypatch, tmp_path / "home")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("GIT_CONFIG_GLOBAL", raising=False)
    return tmp_path / "home"


def sources(names):
    return dict.fromkeys(names.split(), "x = 1\n")


def listed(root, only=None):
    listing = walk(root, only)
    return {Path(file).relative_to(root).as_posix() for file in [*listing.files, *listing.skipped]}


def by_git(root):
    names = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    found = set()
    for name in filter(None, names):
        if (root / name).is_dir():
            found |= {Path(name, inner).as_posix() for inner in by_git(root / name)}
        elif (root / name).exists():
            found.add(name)
    return found


def check(root, kept, left_out):
    expected = by_git(root)
    assert expected >= set(kept.split())
    assert expected.isdisjoint(left_out.split())
    assert listed(root) == expected
    for name in (kept + " " + left_out).split():
        assert listed(root, {str(root / name)}) == {name} & expected


def commit(root):
    for command in ("init", "add --force .", "commit -m first"):
        git(root, *command.split())


@pytest.mark.parametrize("subfolder", ["", "app"])
def test_nested_and_outer_rules(root, subfolder):
    names = "a.py secret.py gen/a.py gen/keep.py logs/keep.py local.py .hidden/a.py deep/a.py"
    names += " deep/top.py top.py Secret.PY deep/gen/a.py listed.py"
    for folder in (root, root / "app"):
        write(folder, sources(names))
    git(root, "init")
    rules = {
        ".gitignore": "secret.py\r\n**/gen/*\n!**/gen/keep.py\nlogs/\n!logs/keep.py\n/top.py\n",
        "app/.gitignore": "!secret.py\n/deep/a.py\n",
        ".git/info/exclude": "local.py\n",
        ".ignore": "listed.py\n",
    }
    write(root, rules)
    write(root.parent, {".gitignore": "*\n"})
    check(root / subfolder, "a.py gen/keep.py listed.py", "gen/a.py logs/keep.py local.py")


@posix_only
def test_rules_read_the_same_in_a_repository_and_outside(root):
    write(root, sources("a.py a.js v1.py vx.py late.py first.py *.{py,js} #x.py [.py"))
    rules = (
        b"\xef\xbb\xbffirst.py\n*.{py,js}\nv[[:digit:]].py\n# caf\xe9\nlate.py  \n\\#x.py\n[.py\n"
    )
    write(root, {".gitignore": rules})
    outside = listed(root)
    git(root, "init")
    check(root, "a.py a.js vx.py [.py", "v1.py late.py first.py *.{py,js} #x.py")
    assert outside == by_git(root)


@linux_only
def test_random_rules(root):
    chance = random.Random(0)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "a/b/ab/", "b/é/"]
    names = ["aa", "ba.c", "a.b.c", "B1", "-", "]", "a ", "!a", "é.c", ".c", "a\\"]
    write(root, {folder + name: "" for folder in folders for name in names})
    git(root, "init")
    pieces = (
        "a a b b .c * * * ? / / / /**/ /** é [a-b] [!a] [^b-a] []-] [[:upper:]] [[:no:]]".split()
    )
    pieces += ["[", "]", "\\", " ", "!", "-", "1", "[a\\]]", "[--a]", "[[:digit:]-a]", "[[:a]"]

    def rule():
        start = chance.choice(["", "", "", "!", "!", "/", "**/", "*"])
        text = start + "".join(chance.choices(pieces, k=chance.randint(1, 4)))
        # What git does with `a**/` and `**\/` is not what its manual says.
        return rule() if re.search(r"[^/*!]\*\*|.!\*\*|\*\*\\/", text) else text

    for _ in range(int(os.environ.get("GITIGNORE_EXAMPLES", 150))):
        rules = {
            name: "\n".join(rule() for _ in range(6)).encode()
            for name in (".gitignore", "a/.gitignore", ".git/info/exclude")
        }
        write(root, rules)
        assert listed(root) == by_git(root), rules


@posix_only
def test_a_rule_with_many_stars_ends(root):
    write(root, sources("a" * 200 + ".py " + "a/" * 60 + "a.py"))
    write(root, {".gitignore": "*a" * 40 + "*b\n" + "**/a/" * 30 + "b\n"})
    assert len(listed(root)) == 3


@pytest.mark.parametrize("subfolder", ["", "build"])
def test_tracked_files_are_kept_whatever_the_rules_say(root, subfolder):
    write(root, sources("a.py build/deep/b.py build/gone.py gen_a.py"))
    commit(root)
    (root / "build/gone.py").unlink()
    write(root, sources("build/new.py build/deep/b.pyi gen_a.py.py build/de/c.py"))
    write(root, {".gitignore": "build/\ngen_*\n", "build/.gitignore": "!new.py\n"})
    check(
        root / subfolder,
        Path("build/deep/b.py").relative_to(subfolder).as_posix(),
        "new.py gone.py",
    )


def test_configuration(root, home):
    write(root, sources("a.py Build/a.py Build/Kept.py mine.py global.py"))
    write(home, {".config/git/ignore": "global.py\n", "my ignores": "mine.py\n"})
    write(root, {".gitignore": "build\n"})
    git(root, "init")
    git(root, "config", "core.ignoreCase", "no")
    git(root, "add", "Build/Kept.py")
    check(root, "Build/a.py mine.py", "global.py")
    git(root, "config", "core.ignoreCase", "yes")
    git(root, "config", "core.excludesFile", "~/my ignores")
    check(root, "Build/Kept.py global.py", "Build/a.py mine.py")


def test_submodules_and_nested_repositories_have_their_own_rules(root, tmp_path):
    write(tmp_path / "library", sources("lib.py forced.py") | {".gitignore": "forced.py\n"})
    commit(tmp_path / "library")
    git(root, "init")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "library", "sub")
    for name in ("plugin", "cloned"):
        git(root, "init", name)
    write(root, sources("sub/outer.py sub/local.py plugin/outer.py cloned/a.py junk/outer.py"))
    (root / "junk/.git").mkdir()
    write(root, {".gitignore": "outer.py\nsub\ncloned\n"})
    write(root, {".git/modules/sub/info/exclude": "local.py\n"})
    kept = "sub/lib.py sub/forced.py sub/outer.py plugin/outer.py"
    check(root, kept, "sub/local.py cloned/a.py junk/outer.py")


def ctimes(root):
    return {path: path.stat().st_ctime_ns for path in root.rglob("*")}


@pytest.mark.parametrize(
    "command",
    ["sparse-checkout set --sparse-index in", "update-index --split-index --index-version 4"],
)
def test_an_index_of_another_form_is_read_without_a_write(root, command):
    write(root, sources("in/a.py out/b.py") | {".gitignore": "*.py\n"})
    commit(root)
    git(root, *command.split())
    write(root, sources("in/staged.py in/ignored.py"))
    git(root, "add", "--force", "in/staged.py")
    before, found = ctimes(root), listed(root)
    assert ctimes(root) == before
    assert found == by_git(root) >= {"in/a.py", "in/staged.py"}


@pytest.mark.parametrize("rules", ["*\n", "/*\n", "*\n!*/\n", "project/\n", "project/**\n"])
def test_a_project_that_the_repository_around_it_ignores(root, rules):
    write(root.parent, {".gitignore": rules, ".profile": ""})
    commit(root.parent)
    write(root, sources("a.py src/b.py out/c.py") | {".gitignore": "out\n"})
    assert listed(root) == {"a.py", "src/b.py", ".gitignore"}


@pytest.mark.parametrize(
    "layout", ["elsewhere", "emptied", "bare beside", "bare around", "in the checkout"]
)
def test_a_folder_that_holds_only_worktrees(root, tmp_path, layout):
    repository = tmp_path / "origin"
    write(repository, sources("a.py"))
    commit(repository)
    if layout == "in the checkout":
        root = repository / "trees"
    elif layout == "emptied":
        (root := repository).joinpath("a.py").unlink()
    elif layout == "bare around":
        git(repository, "clone", "--bare", ".", repository := root)
    elif layout == "bare beside":
        git(repository, "clone", "--bare", ".", root / ".bare")
        write(repository := root, {".git": "gitdir: ./.bare\n"})
    for name in ("one", "two"):
        git(repository, "worktree", "add", root / name)
    assert listed(root) == {"one/a.py", "two/a.py"}


def test_a_worktree_beside_its_checkout_is_left_out(root):
    write(root, sources("main/a.py"))
    commit(root / "main")
    git(root / "main", "worktree", "add", "../other")
    assert listed(root) == {"main/a.py"}


@pytest.fixture
def forced(root):
    write(root, sources("a.py forced.py") | {".gitignore": "forced.py\nignored.py\n"})
    commit(root)
    write(root, sources("ignored.py"))
    return {"a.py", "forced.py", ".gitignore"}


@pytest.mark.parametrize("damaged", ["index", "no git"])
def test_the_ignore_files_still_hold_when_git_fails(root, forced, monkeypatch, caplog, damaged):
    if damaged == "no git":
        monkeypatch.setenv("PATH", str(root.parent))
    else:
        write(root, {f".git/{damaged}": "[ nonsense"})
    assert listed(root) == forced - {"forced.py"}
    assert "git ls-files failed" in caplog.text


@pytest.mark.parametrize("damaged", ["config", "HEAD"])
def test_other_damage_costs_no_file(root, forced, damaged):
    write(root, {f".git/{damaged}": "[ nonsense"})
    assert listed(root) == forced


def test_a_repository_with_sha256_hashes(root):
    git(root, "init", "--object-format=sha256")
    write(root, sources("a.py b.py") | {".gitignore": "*.py"})
    git(root, "add", "--force", "a.py")
    check(root, "a.py", "b.py")


@posix_only
def test_a_repository_of_another_user(root, forced):
    if os.geteuid():
        pytest.skip("only root can give a folder away")
    subprocess.run(["chown", "-R", "12345", root], check=True)
    assert listed(root) == forced


def test_variables_meant_for_another_git_command(root, forced, monkeypatch):
    git(root.parent, "init", "other")
    monkeypatch.setenv("GIT_DIR", str(root.parent / "other/.git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(root.parent / "other/.git/index"))
    monkeypatch.setenv("GIT_TRACE", str(root / "trace.py"))
    assert listed(root) == forced


@pytest.fixture
def program(root):
    """It leaves `ran` beside the root."""
    write(root, {"bin/git": f"#!/bin/sh\necho >> '{root.parent}/ran'\nexit 1\n"})
    (root / "bin/git").chmod(0o755)
    return root / "bin/git"


@posix_only
def test_nothing_of_the_workspace_is_run_or_written(root, forced, program, monkeypatch):
    git(root, "config", "core.fsmonitor", program)
    git(root, "ls-files")
    (root.parent / "ran").unlink()
    monkeypatch.chdir(program.parent)
    monkeypatch.setenv("PATH", f".::{program.parent}:{os.environ['PATH']}")
    before = ctimes(root)
    assert listed(root) == forced | {"bin/git"}
    assert not (root.parent / "ran").exists()
    assert ctimes(root) == before


@posix_only
def test_a_partial_clone_fetches_nothing(root, forced, program):
    write(root, sources("in/a.py out/b.py"))
    git(root, "add", "in", "out", "bin")
    git(root, "commit", "-m", "second")
    git(root, "sparse-checkout", "set", "--sparse-index", "in", "bin")
    tree = git(root, "rev-parse", "HEAD:out").strip()
    (root / ".git/objects" / tree[:2] / tree[2:]).unlink()
    for name, value in {"url": root, "promisor": "true", "uploadpack": program}.items():
        git(root, "config", f"remote.origin.{name}", value)
    assert listed(root) == forced | {"bin/git", "in/a.py"}
    assert not (root.parent / "ran").exists()


@posix_only
def test_rules_in_a_pipe_or_behind_a_link_are_not_read(root):
    write(root, sources("a.py src/a.py") | {"rules": "*.py\n"})
    git(root, "init")
    shutil.rmtree(root / ".git/info", ignore_errors=True)
    os.mkfifo(root / ".gitignore")
    git(root, "config", "core.excludesFile", ".gitignore")
    (root / "src/.gitignore").symlink_to("../rules")
    assert listed(root) >= {"a.py", "src/a.py"}
