"""Which of a library's files have something to call, by each ecosystem's habits.

A project's rules would not do: `numpy/testing`, `django/test` and `org/junit/Test.java` are API.
"""

import re
from functools import cache
from typing import NamedTuple

from findfn.index.library import Library


class Habits(NamedTuple):
    endings: tuple[str, ...]
    # Patterns that are searched in a path with a slash before it. A folder's has one after it too.
    left_out: str
    internal: str


_ASIDES = r"/\.|/(?:node_modules|__pycache__|tests|_?examples?|_?vendor(?:ed)?|third_party)/"
_TOP_ASIDES = r"^/(?:test|specs?|docs?|samples?|demos?|bench(?:es|marks?)?|scripts)/"
_PYTHON = rf"{_ASIDES}|/(?:site|dist)-packages/|/(?:test_[^/]*|[^/]*_test|conftest)\.py$"
_JAVA = r"^/META-INF/|/(?:doc|snippet)-files/|/(?:package|module)-info\.java$"
_OTHER_SYSTEMS = (
    "aix|android|dragonfly|freebsd|hurd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|zos"
    r"|386|arm|arm64|loong64|mips\w{0,4}|ppc(?:64|64le)?|riscv64|s390x|sparc64|wasm"
)
_HABITS = {
    "pypi": Habits(
        (".py", ".pyi"),
        rf"{_PYTHON}|{_TOP_ASIDES}|^/setup\.py$|^/(?:setuptools|pkg_resources)/extern/",
        r"^/pip/|^/setuptools/_distutils/|/_internal/|/__main__\.py$",
    ),
    "python": Habits(
        (".py",),
        rf"{_PYTHON}|/test/|^/(?:idlelib|turtledemo|lib2to3|pydoc_data|config-[^/]*|__phello__)/|^/_sysconfigdata",
        r"^/(?:encodings|_pyrepl|ensurepip)/|^/re/_|^/sre_|/__main__\.py$",
    ),
    "npm": Habits(
        (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".sol"),
        rf"{_ASIDES}|{_TOP_ASIDES}|/(?:__\w+__|fixtures|coverage|min)/|^/dist/compiled/"
        r"|/(?:locales?|l10n|i18n)/[a-z]{2}(?:[-_]\w+)*[./]"
        r"|[-.](?:min|bundle|prod|production|profiling)\.[cm]?js$|/cdn\.js$|\.(?:test|spec|test-d|stories)\.[\w.]{2,5}$"
        r"|^/(?:test|[Gg](?:ulp|runt)file|karma\.conf|[^/]*\.config)\.\w+$",
        r"/_[^/]*$|^/bin/",
    ),
    "go": Habits(
        (".go",),
        rf"{_ASIDES}|/_|/testdata/|_(?:test|(?:{_OTHER_SYSTEMS})(?:_amd64)?)\.go$",
        r"/(?:internal|cmd)/",
    ),
    "cargo": Habits(
        (".rs",),
        rf"{_ASIDES}|{_TOP_ASIDES}|/benches/|^/(?:target|fuzz)/|^/build\.rs$|/tests\.rs$",
        r"/(?:internal|private|bin)/|/main\.rs$|^/std/src/sys(?:_common)?/",
    ),
    "composer": Habits((".php",), rf"{_ASIDES}|{_TOP_ASIDES}|/Tests/", r"/Internal/"),
    "gem": Habits(
        (".rb",),
        rf"{_ASIDES}|{_TOP_ASIDES}|^/(?:features|ext|gems|site_ruby|vendor_ruby)/",
        r"/internal/|/templates/|^/(?:bundler|rubygems|rdoc|irb|reline)/",
    ),
    "maven": Habits((".java", ".kt", ".scala"), _JAVA, r"/(?:internal|impl|shaded|repackaged)/"),
    # All but what its modules export. Since Java 9, a path starts with its module's name.
    "jdk": Habits(
        (".java",),
        _JAVA,
        r"/(?:internal|peer|impl|zipfs|jfr/events)/|^(?!(?:/\w+\.[\w.]+)?/(?:javax?|netscape|org/(?:w3c|xml|ietf)"
        r"|jdk/(?:dynalink|incubator|javadoc|jfr|jshell|management|net|nio|security)"
        r"|com/sun/(?:jdi|management|net/httpserver|nio|security/(?:auth|jgss)|source|tools/attach))/)",
    ),
}
_compiled = cache(re.compile)


def habits_of(library: Library) -> Habits:
    return _HABITS[library.ecosystem]


def is_left_out(library: Library, path: str) -> bool:
    """A folder's path ends with a slash."""
    # Go's compiler and tools are most of its source, and none of them can be imported.
    if library[:2] == ("go", "std") and path.startswith("cmd/"):
        return True
    return bool(_compiled(habits_of(library).left_out).search(f"/{path}"))


def is_wanted(library: Library, path: str) -> bool:
    return path.endswith(habits_of(library).endings) and not is_left_out(library, path)


def is_internal(library: Library, path: str) -> bool:
    """Whether a whole file is plainly no public API."""
    habits = _HABITS.get(library.ecosystem)
    return bool(habits and _compiled(habits.internal).search(f"/{path}"))
