"""One copy of each module, from an npm package that ships its source and several builds of it."""

import re
from collections.abc import Mapping

# Parts of a path that say how a copy was built, and not what it holds. A target may be either.
_FORMAT = r"_?(?:f?esm?|cjs|mjs|commonjs|umd|amd|iife|systemjs)(?:\d+|next)?"
_TARGET = "module|modern|legacy|browser|bundler|global|node|native|system|web|dev|development"
_BUILT = re.compile(
    rf"(?:dist|build|bundles?|out|{_FORMAT})(?:[-_.](?:{_FORMAT}|{_TARGET}|types|src))*"
)
_NEUTRAL = re.compile(rf"src|source|lib|_?types|typings|dts|ts\d[\d.]*(?:-typings)?|{_TARGET}")
_ENDING = re.compile(
    rf"(?:(?:[-.]{_FORMAT}|\.(?:{_TARGET}))(?:[-.](?:{_FORMAT}|{_TARGET})){{0,2}})?\.(?:d\.)?[cm]?[jt]sx?$"
)
# Their copies are the least like the source.
_MANGLED = re.compile(r"\b(?:umd|amd|iife|system|global|browser|legacy|esm?[35])\b")
_COMMON_JS = re.compile(r"(?:\b|_)(?:cjs|commonjs|cts)\b")
_SOURCE = ("src/", "source/")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_SMALLEST_BUNDLE = 50_000


def originals(package: str, sizes: Mapping[str, int]) -> set[str]:
    """The best copy of each module's code, and of its declarations unless that is TypeScript."""
    package = package.rpartition("/")[2].removesuffix(".js")
    code = _best(
        package, {path: size for path, size in sizes.items() if not path.endswith(_DECLARATIONS)}
    )
    declarations = _best(
        package, {path: size for path, size in sizes.items() if path.endswith(_DECLARATIONS)}
    )
    typed = {module for path, module in code.items() if _is_typescript(path)}
    kept = code.keys() - _bundles(package, {path: sizes[path] for path in code})
    return kept | {path for path, module in declarations.items() if module not in typed}


def _best(package: str, sizes: Mapping[str, int]) -> dict[str, str]:
    """The module of each path that is kept."""
    builds: dict[tuple[str, ...], dict[str, str]] = {}
    for path in sorted(sizes, key=_rank):
        build, module = _split(package, path)
        builds.setdefault(build, {})[path] = module
    kept: dict[str, str] = {}
    best: dict[str, str] = {}
    for modules in builds.values():
        # `lib/node/` is a part of its own if little but its `index.js` is found elsewhere.
        is_copy = not best or 2 * sum(module in best for module in modules.values()) >= len(modules)
        taken = best if is_copy else {}
        for path, module in modules.items():
            if (
                module not in taken
                or path.startswith(_SOURCE)
                or _is_stub(taken[module], path, sizes)
            ):
                kept[path], taken[module] = module, path
                best.setdefault(module, path)
    return kept


def _split(package: str, path: str) -> tuple[tuple[str, ...], str]:
    """Which build a file belongs to, and its module's name in any build."""
    *folders, name = path.split("/")
    if path.startswith(_SOURCE):
        return (folders[0],), "/".join([*folders[1:], _ENDING.sub("", name)])
    build = tuple(
        each
        for each in folders
        if each == package or _BUILT.fullmatch(each) or _NEUTRAL.fullmatch(each)
    )
    return build, "/".join(
        [*(each for each in folders if each not in build), _ENDING.sub("", name)]
    )


def _is_stub(path: str, other: str, sizes: Mapping[str, int]) -> bool:
    """An entry point that only leads to the code must not take its place."""
    return sizes[path] < 500 and sizes[other] > 2000 and not path.startswith(_SOURCE)


def _is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".tsx", ".mts", ".cts"))


def _is_built(path: str) -> bool:
    return bool(_BUILT.fullmatch(path.partition("/")[0]))


def _rank(path: str) -> tuple[object, ...]:
    is_mangled, is_common = bool(_MANGLED.search(path)), bool(_COMMON_JS.search(path))
    return (
        not path.startswith(_SOURCE),
        not _is_typescript(path),
        is_mangled,
        _is_built(path),
        is_common,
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
    largest = max((sizes[path] for path in built), default=0)
    return built if len(source) > len(built) and 2 * sum(source) > largest else set()
