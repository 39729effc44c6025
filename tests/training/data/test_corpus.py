"""From packages and folders to pairs."""

import hashlib
import json
import tarfile
from collections import Counter
from pathlib import PurePosixPath

import pytest

from findfn.base.errors import FindfnError
from findfn.training.data.build import build_corpus
from findfn.training.data.corpus import read_corpus
from findfn.training.data.pairs import pairs_of_files
from support.files import write
from support.training import DOCUMENTED


def test_a_manifest_is_checked_and_leaves_out_what_it_should(tmp_path):
    def documented(name):
        return f'def {name}(x):\n    """Does the {name} thing."""\n    run(x)\n'

    places = {"src/a.py": "kept", "src/vendor/a.py": "vendored", "src/django_copy/a.py": "copied"}
    places |= {"src/test_a.py": "tested", "tools/a.py": "outside"}
    write(tmp_path / "pkg", {path: documented(name) for path, name in places.items()})
    archive = tmp_path / "corpus/downloads/pkg.tgz"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(tmp_path / "pkg", "package")
    row = {"name": "pkg", "registry": "npm", "version": "1", "archive": "pkg.tgz", "licence": "MIT"}

    def build(checksum):
        fields = {**row, "sha256": checksum, "include": ["src"]}
        lines = [f"{key} = {json.dumps(value)}" for key, value in fields.items()]
        (tmp_path / "m.toml").write_text(
            "\n".join(['leave_out = ["django"]', "[[package]]", *lines])
        )
        build_corpus(tmp_path / "corpus", tmp_path / "m.toml", [], [])

    with pytest.raises(FindfnError, match="checksum"):
        build("0" * 64)
    build(hashlib.sha256(archive.read_bytes()).hexdigest())
    assert [pair.name for pair in read_corpus(tmp_path / "corpus")[0].pairs] == ["kept"]


def test_a_pair_never_holds_its_own_description():
    source = b'''def trim(text):
    """Cut the margins off."""
    # tabs count as eight spaces here
    return text.strip()
'''
    (pairs,) = pairs_of_files([(PurePosixPath("a.py"), source, {1: "remove padding"})])
    assert [(p.kind, p.description, p.summary, "tabs" in p.tokens) for p in pairs] == [
        ("question", "remove padding", "Cut the margins off.", True),
        ("doc", "Cut the margins off.", "", True),
        ("comment", "tabs count as eight spaces here", "Cut the margins off.", False),
    ]
    assert not any("margins" in pair.tokens for pair in pairs)


def test_a_documented_type_or_value_gives_a_definition():
    source = b"""package shop

// Basket holds what a customer has chosen.
type Basket struct { items []Item }

// How long a cart waits before it is purged.
const cartLifetime = 30 * time.Minute

type Undocumented struct { size int }

// Total adds up the prices.
func (b Basket) Total() int { return sum(b.items) }
"""
    (pairs,) = pairs_of_files([(PurePosixPath("a.go"), source, {})])
    assert [(p.kind, p.name, p.description, p.summary) for p in pairs] == [
        ("definition", "Basket", "holds what a customer has chosen.", ""),
        ("definition", "cartLifetime", "How long a cart waits before it is purged.", ""),
        ("doc", "Total", "adds up the prices.", ""),
    ]
    assert not any({"customer", "purged"} & set(pair.tokens) for pair in pairs)


def test_a_project_gives_at_most_5000_definitions(root, tmp_path):
    def types(first):
        numbers = range(first, first + 500)
        return "".join(
            f"// Holds part number {n}.\ntype Part{n} struct {{ size int }}\n" for n in numbers
        )

    write(
        root, {f"part{first}.go": f"package parts\n{types(first)}" for first in range(0, 5500, 500)}
    )
    write(root, {"a.py": DOCUMENTED})
    build_corpus(tmp_path / "corpus", None, [root], [])
    (project,) = read_corpus(tmp_path / "corpus")
    assert Counter(pair.kind for pair in project.pairs) == {"definition": 5000, "doc": 20}
