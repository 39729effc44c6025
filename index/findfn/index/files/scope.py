"""Whose ignore rules hold in each folder under a root."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from findfn.base.paths import ignores_case
from findfn.index.files.ignore import Rule, Rules
from findfn.index.files.repository import Repository
from findfn.index.files.stamps import Stamps

# Only a rule that ignores every name ignores this one.
_ANY_NAME = "\x01"


class Scope(NamedTuple):
    rules: Rules = Rules()
    repository: Repository | None = None
    # The rule that ignores this folder, which was entered for its tracked files alone.
    ignored_by: tuple[str, Rule] | None = None

    def ignoring(self, paths: Sequence[tuple[str, bool]]) -> dict[str, tuple[str, Rule]]:
        if self.ignored_by:
            return {path: self.ignored_by for path, _ in paths}
        return self.rules.ignoring(paths)

    def tracks(self, path: str) -> bool:
        return self.repository is not None and self.repository.tracks(path)

    def plus_gitignore(self, folder: str) -> "Scope":
        return self._replace(rules=self.rules.plus_gitignore(folder))


class Scopes:
    """It remembers what git said from one walk to the next, so that a save need not ask again."""

    def __init__(self, root: Path, roots: Collection[str]) -> None:
        self._root, self._roots = root, roots
        self._repositories: dict[str, Repository] = {}
        self._outer_rules = Stamps()
        self.of_root = self._find_root_scope()

    @property
    def sources(self) -> Stamps:
        """The files that matter though no walk comes to them."""
        sources = Stamps(self._outer_rules)
        for repository in self._repositories.values():
            sources.update(repository.sources | repository.index)
        return sources

    def refresh(self) -> set[str]:
        """Catch up with the `sources`. Returns the paths that have to be walked again."""
        dirty = set()
        for top, repository in list(self._repositories.items()):
            if repository.sources.changed():
                del self._repositories[top]
                dirty.add(top)
            else:
                dirty |= repository.retrack()
        before, self.of_root = self.of_root, self._find_root_scope()
        return dirty if before == self.of_root else {*dirty, str(self._root)}

    def of_checkout(self, folder: str, outer: Scope) -> Scope | None:
        """For a folder that holds a `.git`. None if it is a second copy of code under the root."""
        inner, around = self._repository(folder), outer.repository
        if not inner.exists or (around and around.tracks_under(folder)):
            return outer
        if inner.is_worktree:
            main = inner.main_checkout
            first = self._repository(main) if Path(main).is_relative_to(self._root) else None
            for other in filter(None, (around, first)):
                if other.is_checked_out_in(max(other.top, str(self._root), key=len)):
                    return None
        return Scope(inner.rules, inner)

    def _repository(self, top: str) -> Repository:
        if top not in self._repositories:
            self._repositories[top] = Repository(top, self._roots)
        return self._repositories[top]

    def _find_root_scope(self) -> Scope:
        root = str(self._root)
        self._outer_rules = Stamps()
        down: list[str] = []
        for folder in map(str, (self._root, *self._root.parents)):
            down.insert(0, folder)
            if self._repository(folder).exists:
                if scope := self._descend(down):
                    return scope.plus_gitignore(root)
                break
        # As `git init` would have it here.
        scope = Scope(Rules(ignores_case(root))).plus_gitignore(root)
        return Scope() if _shuts_out(scope, root) else scope

    def _descend(self, down: list[str]) -> Scope | None:
        """From a repository's top to the root. None if the repository wants none of the root."""
        repository, root = self._repository(down[0]), down[-1]
        scope = Scope(repository.rules, repository)
        for folder, below in pairwise(down):
            self._outer_rules.note(os.path.join(folder, ".gitignore"))
            scope = scope.plus_gitignore(folder)
            scope = scope._replace(ignored_by=scope.ignoring([(below, True)]).get(below))
        is_unwanted = root != repository.top and _ignores_any_name(scope, root)
        return None if is_unwanted and not repository.tracks_under(root) else scope


def _ignores_any_name(scope: Scope, folder: str) -> bool:
    return bool(scope.ignoring([(os.path.join(folder, _ANY_NAME), False)]))


def _shuts_out(scope: Scope, root: str) -> bool:
    """Whether the rules ignore all that the root shows, as in Debian's copy of Linux.

    Outside a repository, such rules were written for another checkout, and are not followed.
    """
    if _ignores_any_name(scope, root):
        with suppress(OSError), os.scandir(root) as entries:
            shown = [(e.path, e.is_dir()) for e in entries if not e.name.startswith(".")]
            return len(scope.ignoring(shown)) == len(shown)
    return False
