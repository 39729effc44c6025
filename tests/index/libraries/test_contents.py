import os

import pytest

from findfn.base.errors import SkippedFileError
from findfn.index.libraries.contents import is_internal, list_files, read_files
from findfn.index.library import Library
from support.files import write
from support.systems import link


@pytest.mark.parametrize(
    ("name", "kept", "left_out"),
    [
        (
            "pypi a",
            "a/b.py a/testing/utils.py a/test/client.py a/test.py a/fast.pyi",
            "a/b.pyi a/tests/x.py a/test_b.py a/conftest.py a/_vendor/six.py a/__pycache__/b.py a/static/x.js docs/conf.py",
        ),
        (
            "python python",
            "os.py unittest/mock.py",
            "test/support.py site-packages/a.py idlelib/a.py",
        ),
        (
            "go std",
            "fmt/print.go testing/testing.go os/a_linux.go internal/a/a.go",
            "fmt/a_test.go a/testdata/a.go cmd/go/main.go vendor/a/a.go os/a_plan9.go os/z_linux_s390x.go",
        ),
        ("cargo a", "src/lib.rs", "build.rs tests/a.rs benches/a.rs examples/a.rs src/tests.rs"),
        ("composer a", "src/Log.php src/Test/Case.php", "tests/ATest.php Tests/ATest.php"),
        ("gem a", "lib/a.rb lib/a/test.rb", "spec/a_spec.rb test/a.rb README.md"),
        (
            "npm a",
            "index.js index.d.ts",
            "a.min.js index.js.map test/a.js a.test.js __tests__/a.js node_modules/b/b.js locale/fr.js rollup.config.js",
        ),
        # Builds of the source
        (
            "npm a",
            "src/b.ts src/types/b.ts",
            "dist/cjs/b.js dist/esm/b.js dist/esm5/b.js dist/types/b.d.ts lib/esm/a/b.js",
        ),
        ("npm a", "dist/esm/b.js dist/esm/b.d.ts", "dist/cjs/b.js dist/cjs/b.d.ts dist/umd/b.js"),
        ("npm a", "b.js b.d.ts", "b.cjs b.d.cts b.umd.js"),
        ("npm a", "dist/a.esm-bundler.js", "dist/a.cjs.js dist/a.global.js dist/a.cjs.prod.js"),
        ("npm a", "lib/b.js lib/c.js index.d.ts", "dist/a.js dist/node/a.cjs"),
        # Parts that only look like builds
        (
            "npm a",
            "lib/index.js lib/is-node.js lib/is-browser.js lib/node/index.js lib/node/b.js lib/node/c.js",
            "",
        ),
    ],
)
def test_only_what_has_something_to_call_is_listed_and_only_once(root, name, kept, left_out):
    write(root, dict.fromkeys(f"{kept} {left_out}".split(), "x"))
    assert list(list_files(Library(*name.split(), "1", root))) == sorted(kept.split())


def test_stubs_do_not_hide_the_code(root):
    write(root, {"index.js": "x" * 50, "server.js": "x" * 50, "dist/index.js": "x" * 9000})
    assert "dist/index.js" in list_files(Library("npm", "a", "1", root))
    write(root, {"fast.py": "from _fast import *", "fast.pyi": "def parse(text: str) -> Tree: ..."})
    assert "fast.pyi" in list_files(Library("pypi", "a", "1", root))


def test_two_installs_of_a_release_are_listed_alike(root):
    for place, time in (("one", 1), ("two", 2)):
        write(root / place, {"a/b.py": "pass", "six.py": "x", "other/c.py": ""})
        os.utime(root / place / "six.py", (time, time))
        library = Library("pypi", "a", "1", root / place, members=("a", "six.py", "gone"))
        assert list_files(library) == {"a/b.py": (4, 0), "six.py": (1, 0)}


def test_a_working_copy_follows_its_ignore_rules_and_shows_edits(root):
    write(
        root,
        {".gitignore": "old/", "old/a.py": "", "a.py": "pass", "tests/b.py": "", "README.md": ""},
    )
    marks = 4, (root / "a.py").stat().st_mtime_ns
    assert list_files(Library("pypi", "a", "", root, is_editable=True)) == {"a.py": marks}
    listed = list_files(Library("folder", "a", "", root, is_editable=True))
    assert listed.keys() - {".gitignore"} == {"README.md", "a.py", "tests/b.py"}


def test_nothing_outside_a_library_is_listed_or_read(root):
    write(root, {"secret/key.py": "secret", "site/a/b.py": "pass"})
    link(root / "site/a/file.py", root / "secret/key.py")
    link(root / "site/a/folder", root / "secret")
    link(root / "site/top", root / "secret")
    outside = [
        "a/file.py",
        "a/folder/key.py",
        "top/key.py",
        "../secret/key.py",
        str(root / "secret/key.py"),
    ]
    library = Library("pypi", "a", "1", root / "site", members=("a", "top", "../secret", *outside))
    assert list(list_files(library)) == ["a/b.py"]
    assert list(read_files(library, [*outside, "a", "a/b.py", "gone.py"])) == [
        *[None] * 6,
        b"pass",
        None,
    ]


def test_a_library_that_is_gone_is_refused(root):
    with pytest.raises(SkippedFileError, match="unreadable"):
        list_files(Library("npm", "a", "1", root / "gone"))


@pytest.mark.parametrize(
    ("ecosystem", "public", "internal"),
    [
        (
            "pypi",
            "httpx/_client.py numpy/_core/numeric.py _pytest/raises.py",
            "pip/_internal/main.py",
        ),
        ("npm", "src/internal/operators/map.ts", "_baseClone.js"),
        ("go", "net/http/client.go", "internal/poll/fd.go net/http/internal/a.go cmd/tool/main.go"),
        ("maven", "org/junit/Test.java", "okhttp3/internal/Util.kt org/apache/http/impl/A.java"),
        (
            "jdk",
            "java.base/java/util/List.java java/util/List.java java.xml/org/w3c/dom/Node.java jdk.httpserver/com/sun/net/httpserver/HttpServer.java",
            "java.base/sun/nio/ch/Net.java sun/misc/Unsafe.java java.base/jdk/internal/misc/VM.java jdk.compiler/com/sun/tools/javac/main/Main.java",
        ),
        ("folder", "internal/a.go", ""),
    ],
)
def test_internals(root, ecosystem, public, internal):
    library = Library(ecosystem, "a", "1", root)
    paths = f"{public} {internal}".split()
    assert [path for path in paths if is_internal(library, path)] == internal.split()
