"""Ignore rules, read as git reads them."""

import codecs
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple, Self
from unicodedata import normalize

from findfn.index.files.wildmatch import translate

_MOST_BYTES = 10_000_000
# Most rules are a name, a path or `*.ext`. Those are looked up, not matched.
_PLAIN = re.compile(rb"[^*?\[\\]+|\*\.[^*?\[\\./]+")
_WITHOUT_TRAILING_SPACES = re.compile(rb"(?s)(?: *+(?:\\.|[^ ]))*+")


class Rule(NamedTuple):
    line: int
    text: str
    ignores: bool
    # It starts with a slash if it is matched against a whole path, and not a name.
    glob: bytes


class _Matcher:
    def __init__(self, rules: Iterable[Rule], ignore_case: bool) -> None:
        self._plain: dict[bytes, Rule] = {}
        by_name: list[Rule] = []
        by_path: list[Rule] = []
        for rule in rules:
            if _PLAIN.fullmatch(rule.glob):
                self._plain[rule.glob.lower() if ignore_case else rule.glob] = rule
            else:
                (by_path if rule.glob.startswith(b"/") else by_name).append(rule)
        self._wild = [
            (_any_of(rules[::-1], ignore_case), rules, rules is by_path)
            for rules in (by_name, by_path)
            if rules
        ]

    def last_match(self, path: bytes, name: bytes, extension: bytes) -> Rule | None:
        plain = self._plain
        found = []
        if name in plain or extension in plain or path in plain:
            found = [plain[key] for key in (name, extension, path) if key in plain]
        for pattern, rules, is_by_path in self._wild:
            if match := pattern.match(path if is_by_path else name):
                found.append(rules[-(match.lastindex or 0)])
        return max(found) if found else None


def _any_of(rules: list[Rule], ignore_case: bool) -> re.Pattern[bytes]:
    """The group that matches has the number of the first rule that does."""
    choices = b"|".join(translate(rule.glob) + rb"\Z()" for rule in rules)
    return re.compile(choices, re.DOTALL | (re.IGNORECASE if ignore_case else 0))


class _RuleFile:
    def __init__(self, data: bytes, ignore_case: bool) -> None:
        self._ignore_case = ignore_case
        self._rules: list[tuple[Rule, bool]] = []
        for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).split(b"\n"), 1):
            line = line.removesuffix(b"\r").partition(b"\0")[0]
            if line.endswith(b" ") and (kept := _WITHOUT_TRAILING_SPACES.match(line)):
                line = kept[0]
            glob = line.removeprefix(b"!").removesuffix(b"/")
            if glob and not line.startswith(b"#"):
                glob = b"/" + glob.removeprefix(b"/") if b"/" in glob else glob
                rule = Rule(number, line.decode(errors="replace"), not line.startswith(b"!"), glob)
                self._rules.append((rule, line.endswith(b"/")))

    @cached_property
    def for_folders(self) -> _Matcher:
        return _Matcher((rule for rule, _ in self._rules), self._ignore_case)

    @cached_property
    def for_files(self) -> _Matcher:
        rules = (rule for rule, is_for_folders in self._rules if not is_for_folders)
        return _Matcher(rules, self._ignore_case)


_parse = lru_cache(1024)(_RuleFile)


class Rules(NamedTuple):
    """The rules that hold in one folder."""

    ignore_case: bool = False
    # Strongest first: where the rules are written, the length of their folder's path, the rules.
    layers: tuple[tuple[str, int, bytes], ...] = ()

    def plus(self, source: str, folder: str, data: bytes) -> Self:
        """With stronger rules, for the paths under `folder`."""
        if not data:
            return self
        start = len(as_git_spells(folder.rstrip(os.sep)))
        return self._replace(layers=((source, start, data), *self.layers))

    def plus_gitignore(self, folder: str) -> Self:
        file = os.path.join(folder, ".gitignore")
        # Git follows no link here.
        return self if os.path.islink(file) else self.plus(file, folder, read_small(file))

    def ignoring(self, paths: Iterable[tuple[str, bool]]) -> dict[str, tuple[str, Rule]]:
        """The source and the rule for each ignored path. Each comes with whether it is a folder."""
        layers = [(source, at, _parse(data, self.ignore_case)) for source, at, data in self.layers]
        ignored = {}
        for path, is_folder in paths if layers else ():
            key = as_git_spells(path)
            key = key.lower() if self.ignore_case else key
            name = key.rpartition(b"/")[2]
            extension = b"*" + name[name.rfind(b".") :] if b"." in name else name
            for source, start, file in layers:
                matcher = file.for_folders if is_folder else file.for_files
                if rule := matcher.last_match(key[start:], name, extension):
                    if rule.ignores:
                        ignored[path] = source, rule
                    break
        return ignored


def as_git_spells(path: str) -> bytes:
    """On macOS, git composes the accents that a folder's listing may hold apart."""
    path = normalize("NFC", path) if sys.platform == "darwin" else path
    return os.fsencode(path.replace(os.sep, "/"))


def read_small(file: str) -> bytes:
    """Empty if it is missing or unreadable, or a pipe or a device, which might never end."""
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as stream:
            return stream.read(min(os.path.getsize(file), _MOST_BYTES))
    return b""
