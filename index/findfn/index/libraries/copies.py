"""One copy of each module, from a package that ships its source and several builds of it."""

import re
from collections.abc import Mapping

# Folders and parts of file names that say how a copy was built, and not what it holds.
_FORMAT = (
    r"_?(?:f?esm?|cjs|mjs|commonjs|umd|amd|iife|system|systemjs)(?:\d+|next)?|module|modern|legacy"
    r"|browser|bundler|global|node|native|dev|development"
)
_BUILT = re.compile(rf"(?:dist|build|bundles?|out|{_FORMAT})(?:[-_.](?:{_FORMAT}|types|web|src))*")
_NEUTRAL = re.compile(r"src|source|lib|_?types|typings|dts|ts\d[\d.]*")
_ENDING = re.compile(rf"(?:[-.](?:{_FORMAT})){{0,3}}(\.d)?\.[cm]?[jt]sx?$")
# Their copies are the least like the source.
_MANGLED = re.compile(r"\b(?:umd|amd|iife|system|global|browser|legacy|esm?[35])\b")
_COMMON_JS = re.compile(r"(?:\b|_)(?:cjs|commonjs|cts)\b")
_SMALLEST_BUNDLE = 50_000


def originals(package: str, sizes: Mapping[str, int]) -> set[str]:
    """The best copy of each module's code, and of its declarations unless that is TypeScript."""
    package = package.rpartition("/")[2].removesuffix(".js")
    code: dict[str, str] = {}
    declarations: dict[str, str] = {}
    for path in sorted(sizes, key=_rank):
        *folders, name = path.split("/")
        ending = _ENDING.search(name)
        kept = [
            each
            for each in folders
            if not (each == package or _BUILT.fullmatch(each) or _NEUTRAL.fullmatch(each))
        ]
        module = "/".join([*kept, name[: ending.start()] if ending else name])
        copies = declarations if ending and ending[1] else code
        # An entry point that only leads to the code must not take its place.
        if module not in copies or _is_stub(sizes[copies[module]], sizes[path]):
            copies[module] = path
    typed = {
        path for module, path in declarations.items() if not _is_typescript(code.get(module, ""))
    }
    return typed | set(code.values()) - _bundles(
        package, {path: sizes[path] for path in code.values()}
    )


def _is_stub(size: int, other: int) -> bool:
    return size < 500 and other > 2000


def _is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".tsx", ".mts", ".cts"))


def _is_built(path: str) -> bool:
    return bool(_BUILT.fullmatch(path.partition("/")[0]))


def _rank(path: str) -> tuple[bool, bool, bool, bool, bool, int, str]:
    is_source = path.startswith(("src/", "source/"))
    return (
        not _is_typescript(path),
        not is_source,
        bool(_MANGLED.search(path)),
        _is_built(path),
        bool(_COMMON_JS.search(path)),
        len(path),
        path,
    )


def _bundles(package: str, sizes: Mapping[str, int]) -> set[str]:
    """The few built files that are left, if the package also has the many that they came from."""
    built = {
        path
        for path, size in sizes.items()
        if _is_built(path) or (size > _SMALLEST_BUNDLE and _ENDING.sub("", path) == package)
    }
    source = [size for path, size in sizes.items() if path not in built]
    is_covered = len(source) > len(built) and 2 * sum(source) > max(
        map(sizes.__getitem__, built), default=0
    )
    return built if is_covered else set()
