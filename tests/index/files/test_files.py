"""Which files are indexed, and that each reads the same however it was saved."""

import os
from collections import Counter

import pytest

from support.files import function, git, write
from support.index import check_indexed, contents, opened, search
from support.systems import linux_only

KEPT = function("kept")


def test_without_git_installed_packages_are_left_out_and_build_is_kept(root):
    files = dict.fromkeys(
        ["build/a.py", "node_modules/x/a.py", "tools/lib/a.py", "env2/lib/a.py", "out/a.py"], KEPT
    )
    markers = {"tools/pyvenv.cfg": "", "env2/conda-meta/history": "", ".gitignore": "out\n"}
    check_indexed(root, files | markers, ["build/a.py:kept"])


def test_a_nested_worktree_is_left_out_and_a_nested_repository_is_kept(root):
    write(root, {"a.py": KEPT})
    for command in ("init", "add .", "commit -m first", "worktree add trees/other", "init plugin"):
        git(root, *command.split())
    check_indexed(root, {"plugin/b.py": KEPT}, ["a.py:kept", "plugin/b.py:kept"])
    check_indexed(root / "trees/other", {}, ["a.py:kept"])


@linux_only
def test_links_pipes_and_odd_names_do_no_harm(root):
    write(root, {"src/a.py": KEPT, "z/z.py": KEPT})
    (root / "src/loop").symlink_to(root)
    (root / "copy.py").symlink_to(root / "src/a.py")
    (root / "dead.py").symlink_to(root / "missing")
    os.mkfifo(root / "pipe.py")
    os.mkfifo(root / "pipe")
    write(root, {os.fsdecode(b"caf\xe9.py"): KEPT, os.fsdecode(b"d\xff/a.py"): KEPT})
    with opened(root) as workspace:
        assert contents(workspace) == ["src/a.py:kept", "z/z.py:kept"]
        assert Counter(workspace.status().skipped.values()) == {"name is not UTF-8": 2, "link": 3}


SOURCE = '# Größe\n\x0c\nx = "é"; größe = lambda: 1\ndef maß_ändern():\n    """Ändert das Maß."""\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_end_gives_the_same_hits(root, newline):
    text = SOURCE.replace("\n", newline)
    encodings = ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-32"]
    files = {f"{encoding}.py": text.encode(encoding) for encoding in encodings}
    write(root, files | {"big.PY": ("\ufeff" + text).encode("utf-16-be")})
    with opened(root) as workspace:
        hits = search(workspace, "Größe Maß", limit=200, kind="method")
    assert Counter((h.title, h.unit.summary, h.unit.name_range.start) for h in hits) == {
        ("größe", "", (2, 10, 9, 9)): 6,
        ("maß_ändern", "Ändert das Maß.", (3, 4, 4, 4)): 6,
    }


def test_comments_in_other_scripts_are_searchable(root):
    write(
        root,
        {
            "a.py": "def one():\n    pass  # прочитать файл 😀\ndef two():\n    # 发送邮件\n    pass\n"
        },
    )
    with opened(root) as workspace:
        assert search(workspace, "Прочитать")[0].title == "one"
        assert search(workspace, "邮件")[0].title == "two"


def test_scripts_are_known_by_their_shebang(root):
    files = {
        "deploy": "#!/usr/bin/env python3.11\n" + KEPT,
        "serve": b"#!/usr/bin/env -S node --flag\r\nfunction kept() {}",
        "NOTES": "def kept(): pass",
    }
    check_indexed(root, files, ["deploy:kept", "serve:kept"])


def test_rules_that_shut_out_a_whole_unpacked_tree_are_not_followed(root):
    files = {"main.py": function("main"), "lib/a.py": function("alpha")}
    write(root, files | {".gitignore": "/*\n!/debian/\n"})
    with opened(root) as workspace:
        assert contents(workspace) == ["lib/a.py:alpha", "main.py:main"]
        # Now they keep something, so they are meant for this tree.
        write(root, {"debian/rules.py": function("build")})
        workspace.inbox.changed([str(root / "debian")])
        assert workspace.wait_until_ready(60)
        assert contents(workspace) == ["debian/rules.py:build"]
