import stat
import struct
import zlib
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest

from findfn.base.errors import SkippedFileError
from findfn.index.libraries import archives
from findfn.index.libraries.contents import extract, is_archive, list_files, read_files
from findfn.index.library import Library
from support.installed import archive
from support.systems import link


def jar(root, members, *compression):
    return Library("maven", "x:a", "1", archive(root / "a-sources.jar", members, *compression))


def claim_size(library, size):
    """Make the directory lie about each member."""
    head, *entries = library.place.read_bytes().split(b"PK\1\2")
    entries = [each[:20] + struct.pack("<I", size) + each[24:] for each in entries]
    library.place.write_bytes(b"PK\1\2".join([head, *entries]))


def test_members_are_listed_and_read_in_order(root):
    others = dict.fromkeys(["a/", "META-INF/MANIFEST.MF", "a/package-info.java", "a/A.class"], "")
    library = jar(root, {"a/A.java": "class A {}", "a/É.kt": "", **others})
    assert is_archive(library)
    assert list_files(library) == {"a/A.java": (10, zlib.crc32(b"class A {}")), "a/É.kt": (0, 0)}
    assert list(read_files(library, ["a/É.kt", "gone", "a/A.java"])) == [b"", None, b"class A {}"]
    jar(root, {"B.java": "class B {}"})
    assert list(list_files(library)) == ["B.java"]


def test_no_path_escapes(root):
    names = [
        "../A.java",
        "a/../../A.java",
        f"{root.as_posix()}/A.java",
        "a\\..\\A.java",
        "C:A.java",
        "A.java\0.java",
        "a//A.java",
        "./A.java",
    ]
    names += [
        "nul.java",
        "a/COM1/A.java",
        "a./A.java",
        "a /A.java",
        "PROGRA~1/A.java",
        "Same.java",
        "same.java",
        "Link.java",
    ]
    members = {}
    for name in names:
        member = ZipInfo()
        member.filename = name
        member.external_attr = (stat.S_IFLNK << 16) * (name == "Link.java")
        members[member] = "x"
    library = jar(root, members | {"Console.java": "x"})
    assert list(list_files(library)) == ["Console.java"]
    for name in names:
        with pytest.raises(SkippedFileError):
            extract(library, name, root / "out")
    assert list(root.rglob("*")) == [library.place]


def test_a_copy_is_read_only_and_is_rewritten_only_if_wrong(root):
    library = jar(root, {"a/A.java": "class A {}"})
    copy = extract(library, "a/A.java", root / "out")
    assert (copy, copy.read_text()) == (root / "out/a/A.java", "class A {}")
    inode = copy.stat().st_ino
    assert extract(library, "a/A.java", root / "out").stat().st_ino == inode
    copy.chmod(0o600)
    copy.write_text("class B {}")
    copy.chmod(0o400)
    assert extract(library, "a/A.java", root / "out").read_text() == "class A {}"
    assert not copy.stat().st_mode & 0o222
    assert list(copy.parent.iterdir()) == [copy]


def test_a_copy_is_not_written_through_a_link(root):
    library = jar(root, {"a/A.java": "x", "B.java": "x"})
    for folder in ("out", "other"):
        (root / folder).mkdir()
    link(root / "out/a", root / "other")
    link(root / "out/B.java", root / "other/B.java")
    with pytest.raises(SkippedFileError, match="link"):
        extract(library, "a/A.java", root / "out")
    assert extract(library, "B.java", root / "out").read_text() == "x"
    assert not list((root / "other").iterdir())


@pytest.mark.parametrize(
    ("count", "size", "reason"),
    [
        (1, 20_000_001, "member of more than 20 MB"),
        (51, 20_000_000, "more than 1 GB"),
        (1, 2_000_000, "more than 100 times its size"),
    ],
)
def test_sizes_have_limits(root, count, size, reason):
    library = jar(root, {f"A{n}.java": "" for n in range(count)})
    claim_size(library, size)
    with pytest.raises(SkippedFileError, match=reason):
        list_files(library)
    assert list(read_files(library, ["A0.java"])) == [None]


def test_the_count_has_a_limit(root, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 3)
    with pytest.raises(SkippedFileError, match="members"):
        list_files(jar(root, {f"A{n}.java": "" for n in range(4)}))


def test_a_huge_directory_is_refused_unread(root):
    library, size = jar(root, {}), 30_000_000
    with library.place.open("wb") as file:
        file.seek(size)
        file.write(struct.pack("<4s8xII2x", b"PK\5\6", size, 0))
    with pytest.raises(SkippedFileError, match="more than 100,000 members"):
        list_files(library)


@pytest.mark.parametrize("size", [10, 900_000])
def test_a_member_of_another_size_than_it_claims_is_unreadable(root, size):
    library = jar(root, {"A.java": "x" * 500_000})
    claim_size(library, size)
    assert list(read_files(library, ["A.java"])) == [None]


def test_a_method_without_a_bound_is_not_unpacked(root):
    assert list_files(jar(root, {"A.java": "x"}, ZIP_BZIP2)) == {}


def test_damage(root):
    library = jar(root, {"A.java": "class A {}", "B.java": "class B {}"}, ZIP_STORED)
    data = library.place.read_bytes()
    library.place.write_bytes(data.replace(b"class A", b"class X"))
    assert list(read_files(library, ["A.java", "B.java"])) == [None, b"class B {}"]
    library.place.write_bytes(data[:-30])
    with pytest.raises(SkippedFileError, match="damaged archive"):
        list_files(library)
    library.place.unlink()
    with pytest.raises(SkippedFileError, match="unreadable"):
        list_files(library)
