"""Go's standard library, and the modules that `go.mod` requires."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from findfn.index.libraries.finders.disk import (
    first,
    folder_from,
    home,
    matches,
    names_in,
    newest_first,
    on_path,
    read_settings,
    read_text,
    real,
    real_below,
    variable,
)
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

# By module and version, or by module alone: the folder of the file that says so, and its words.
Replacements = dict[tuple[str, ...], tuple[Path, list[str]]]
_WORD = re.compile(r'"([^"]*)"|(//.*|[()]|[^\s()]+)')
_USUAL = (
    "usr/local/go",
    "usr/lib/go",
    "usr/lib/golang",
    "usr/lib/go-*",
    "snap/go/current",
    "opt/homebrew/opt/go/libexec",
    "usr/local/opt/go/libexec",
    "Program Files/Go",
)


def find(project: Project) -> Iterator[Library]:
    if not (project.holding("go.mod", "go.work") or project.is_loose(".go")):
        return
    settings = _settings()
    gopath = settings.get("GOPATH", "").split(os.pathsep)[0] or home() / "go"
    cache = real(settings.get("GOMODCACHE") or Path(gopath, "pkg/mod"))
    works = {folder: _directives(folder / "go.work") for folder in project.holding("go.work")}
    used = [
        real(folder / words[0]) for folder, work in works.items() for words in work.get("use", [])
    ]
    modules = {
        folder: _directives(folder / "go.mod") for folder in (*project.holding("go.mod"), *used)
    }
    overriding: Replacements = {}
    for folder, work in works.items():
        overriding |= _replacements(folder, work)
    for folder in used:
        for words in modules[folder].get("module", []):
            overriding[(words[0],)] = folder, ["."]
    for folder, module in modules.items():
        replacements = _replacements(folder, module) | overriding
        vendored = next(filter(None, (_vendored(each / "vendor") for each in (folder, *works))), {})
        for name, version, is_direct in _required(folder, module):
            base, words = (
                replacements.get((name, version))
                or replacements.get((name,))
                or (folder, [name, version])
            )
            if len(words) == 1:
                library = Library("go", name, "", real(base / words[0]), is_editable=True)
            else:
                place = real_below(cache, _escaped(f"{words[0]}@{words[1]}"))
                library = Library("go", words[0], words[1], place)
                if copy := vendored.get(name):
                    library = library._replace(place=copy.place, members=copy.members)
            if os.path.isdir(library.place):
                yield library._replace(is_direct=is_direct)
    files = (*works.values(), *modules.values())
    wanted = [
        words[0].removeprefix("go")
        for file in files
        for verb in ("go", "toolchain")
        for words in file.get(verb, [])
    ]
    yield from _standard_library(project, settings, cache, wanted)


def _settings() -> dict[str, str]:
    """The environment, over what `go env -w` wrote."""
    configs = (
        *variable("APPDATA"),
        folder_from("XDG_CONFIG_HOME", ".config"),
        home() / "Library/Application Support",
    )
    files = variable("GOENV") or [config / "go/env" for config in configs]
    written = next(filter(None, map(read_settings, files)), {})
    return written | {
        key: value for key in ("GOROOT", "GOPATH", "GOMODCACHE") if (value := os.getenv(key))
    }


def _directives(file: Path) -> dict[str, list[list[str]]]:
    """The words of each line, by its verb or by that of its block. A comment is one word."""
    found: dict[str, list[list[str]]] = {}
    block: list[str] = []
    for line in read_text(file).splitlines():
        words = [quoted or bare for quoted, bare in _WORD.findall(line)]
        if words[1:2] == ["("] and ")" not in words:
            block = words[:1]
        elif words[:1] == [")"]:
            block = []
        elif len(words := block + words) > 1 and not words[1].startswith("//"):
            found.setdefault(words[0], []).append(words[1:])
    return found


def _replacements(folder: Path, file: dict[str, list[list[str]]]) -> Replacements:
    lines = (
        [word for word in words if not word.startswith("//")] for words in file.get("replace", [])
    )
    arrows = ((words, words.index("=>")) for words in lines if "=>" in words[:-1])
    return {tuple(words[:arrow]): (folder, words[arrow + 1 :]) for words, arrow in arrows}


def _required(folder: Path, module: dict[str, list[list[str]]]) -> Iterator[tuple[str, str, bool]]:
    named = {words[0]: words for words in module.get("require", []) if len(words) > 1}
    for name, words in named.items():
        yield name, words[1], not re.match(r"// *indirect\b", words[-1])
    # Before Go 1.17, go.mod left out most of the indirect ones. go.sum has the newest last.
    if re.fullmatch(r"1\.(?:\d|1[0-6])", module.get("go", [["1.16"]])[0][0]):
        summed = dict(re.findall(r"^(\S+) (v[^\s/]+) ", read_text(folder / "go.sum"), re.MULTILINE))
        yield from ((name, version, False) for name, version in summed.items() if name not in named)


def _escaped(path: str) -> str:
    return re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", path)


def _vendored(vendor: Path) -> dict[str, Library]:
    text = read_text(vendor / "modules.txt")
    listed = re.findall(r"^# (\S+) (v\S+).*((?:\n(?!# ).*)*)", text, re.MULTILINE)
    found = {}
    for name, version, packages in listed:
        place, members = real_below(vendor, name), []
        # Another module may lie inside its folder.
        if f"# {name}/" in text:
            inner = [
                f"{line}/"[len(name) + 1 :]
                for line in packages.splitlines()
                if line.startswith(name)
            ]
            members = [
                each + file
                for each in inner
                for file in names_in(place / each)
                if file.endswith(".go")
            ]
            if not members:
                continue
        found[name] = Library("go", name, version, place, members=tuple(members))
    return found


def _standard_library(
    project: Project, settings: dict[str, str], cache: Path, wanted: list[str]
) -> Iterator[Library]:
    def release(root: Path) -> str:
        return first(r"^go(\S+)", read_text(root / "VERSION"))

    roots = chain(
        [Path(settings["GOROOT"])] if settings.get("GOROOT") else [],
        (each / inner for each in project.pinned("go", "goenv", "golang") for inner in ("", "go")),
        (real(program).parent.parent for program in on_path("go")),
        matches(home().anchor, *_USUAL),
        matches(home(), "sdk/go*"),
    )
    root = next((each for each in roots if os.path.isdir(each / "src/fmt")), None)
    # Go downloads the release that a module asks for, if its own is older.
    newest = newest_first([*wanted, release(root) if root else ""])[0]
    if not root or newest != release(root):
        fetched = (f"golang.org/toolchain@v0.0.1-go{newest}{patch}.[a-z]*" for patch in ("", ".0"))
        root = next(iter(matches(cache, *fetched)), root)
    if root:
        yield Library("go", "std", release(root), real(root / "src"), True)
