"""The index can say why it lacks a file, or has none."""

import os

import pytest

from findfn.index.files.explain import why_empty, why_left_out
from support.files import git, write
from support.systems import link, posix_only


@posix_only
def test_why_a_file_is_left_out(root):
    expected = {
        "a.py": "",
        "build/deep/a.py": "ignored by .gitignore:3: build/",
        "build/forced.py": "",
        "app/a.gen.py": "ignored by app/.gitignore:1: *.gen.py",
        "local.py": "ignored by .git/info/exclude:1: local.py",
        "docs/conf.py": "excluded by the exclude setting: /docs",
        "web/node_modules/x/a.js": "inside node_modules",
        "env/lib/a.py": "inside a Python environment",
        "../other/a.py": f"outside {root}",
    }
    write(root, dict.fromkeys(expected, "x = 1\n") | {"env/pyvenv.cfg": ""})
    git(root, "init")
    git(root, "add", "build/forced.py")
    write(root, {".gitignore": "# Output\n*.o\nbuild/\n", "app/.gitignore": "*.gen.py"})
    write(root, {".git/info/exclude": "local.py"})
    (root / "src").symlink_to("../other")
    os.mkfifo(root / "pipe.py")
    expected |= {
        "src/a.py": "behind the link src",
        "src": "link",
        "pipe.py": "not a regular file",
        "missing/a.py": "does not exist",
    }
    found = {n: why_left_out(root, os.path.normpath(root / n), ["/docs"]) for n in expected}
    assert found == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "ROOT holds no files."),
        ({".gitignore": "*", "a.py": ""}, "Everything in ROOT is ignored by .gitignore:1: *."),
        ({"docs/a.py": ""}, "Everything in ROOT is excluded by the exclude setting: docs."),
        ({"node_modules/a.js": ""}, "Everything in ROOT is inside node_modules."),
        ({"a.py": ""}, "The files listed in ROOT hold nothing that can be searched."),
    ],
)
def test_why_a_repository_is_empty(root, files, expected):
    git(root, "init")
    write(root, files)
    assert why_empty(root, ["docs"]) == expected.replace("ROOT", str(root))


def test_why_a_folder_is_empty(root):
    assert why_empty(root / "gone", []) == f"{root / 'gone'} does not exist."
    link(root / "src", root.parent)
    assert why_empty(root, []).endswith("is behind a link, and links are not followed.")
