"""The JDK's source, and the source jars of what Maven or Gradle builds with."""

import os
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from findfn.index.libraries.finders import gradle
from findfn.index.libraries.finders.disk import (
    home,
    matches,
    newest_first,
    on_path,
    read_settings,
    real,
    variable,
)
from findfn.index.libraries.finders.poms import Dependency, Pom, Repository
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

_OF_A_USER = (
    ".sdkman/candidates/java/current",
    ".jdks/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    ".gradle/jdks/*",
)
_OF_THE_SYSTEM = (
    "usr/lib/jvm/default*",
    "usr/lib/jvm/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    "opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "Program Files/*/*jdk*",
)


def find(project: Project) -> Iterator[Library]:
    is_built = project.holding("pom.xml", "build.sbt", *gradle.SCRIPTS)
    # Packages put the first files deeper than anyone looks.
    has_packages = any(
        folder.parts[-2:] in (("main", "java"), ("src", "com"), ("src", "org"))
        for folder in project.folders
    )
    if not (is_built or has_packages or project.is_loose(".java", ".kt")):
        return
    yield from _jdk(project)
    repository = Repository()
    poms = _modules(repository, project.holding("pom.xml"))
    own = {pom.name for pom in poms}
    seen: set[tuple[str, str]] = set()
    for pom in poms:
        direct = [each for each in repository.dependencies(pom) if each.name not in own]
        yield from _sources(
            repository, _closure(repository, direct, repository.managed(pom), seen), direct
        )
    declared, locked = list(gradle.declared(project)), gradle.locked(project)
    managed = repository.managed(Pom(managed=tuple(each for each in declared if each.scope)))
    direct = [
        locked.get(each.name) or (each if each.version else managed.get(each.name, each))
        for each in declared
        if not each.scope
    ]
    versions: dict[str, list[str]] = {}
    for name, version in _closure(
        repository, [*direct, *locked.values()], managed | locked, set(), every_version=True
    ):
        versions.setdefault(name, []).append(version)
    # Gradle settles a conflict by the newest, and Maven by the nearest.
    yield from _sources(
        repository, ((name, newest_first(each)[0]) for name, each in versions.items()), direct
    )


def _jdk(project: Project) -> Iterator[Library]:
    homes = chain(
        variable("JAVA_HOME"),
        project.pinned("java", "jenv"),
        # Java 8 has its `java` in a folder `jre`.
        (each for program in on_path("java") for each in real(program).parents[1:3]),
        matches(home(), *_OF_A_USER),
        matches(home().anchor, *_OF_THE_SYSTEM),
    )
    for jdk in homes:
        for archive in filter(os.path.isfile, (jdk / "lib/src.zip", jdk / "src.zip")):
            version = read_settings(jdk / "release").get("JAVA_VERSION", "")
            yield Library("jdk", "jdk", version, real(archive), True)
            return


def _modules(repository: Repository, folders: list[Path]) -> list[Pom]:
    """With those that lie too deep to be seen, or in a folder such as `examples`."""
    waiting = [str(folder / "pom.xml") for folder in folders]
    found: dict[str, Pom] = {}
    for file in waiting:
        if file not in found:
            found[file] = repository.pom(file)
            waiting += (
                os.path.realpath(os.path.join(os.path.dirname(file), each, "pom.xml"))
                for each in found[file].modules
            )
    return list(found.values())


def _closure(
    repository: Repository,
    direct: list[Dependency],
    managed: Mapping[str, Dependency],
    seen: set[tuple[str, str]],
    every_version: bool = False,
) -> Iterator[tuple[str, str]]:
    """Names and versions, the nearest first. What lies below those `seen` is not read again."""
    waiting, names = list(direct), set()
    for each in waiting:
        if each.name in names and not every_version:
            continue
        names.add(each.name)
        yield (release := (each.name, repository.settle(each.name, each.version)))
        if release in seen:
            continue
        seen.add(release)
        for below in repository.dependencies(repository.released(*release), is_passed_on=True):
            if not any(fnmatchcase(below.name, pattern) for pattern in each.exclusions):
                version = managed.get(below.name, below).version or below.version
                waiting.append(
                    Dependency(below.name, version, exclusions=each.exclusions + below.exclusions)
                )


def _sources(
    repository: Repository, releases: Iterable[tuple[str, str]], direct: list[Dependency]
) -> Iterator[Library]:
    named = {each.name for each in direct}
    for name, version in releases:
        if jar := repository.file(name, version, "-sources.jar"):
            yield Library("maven", name, version, Path(jar), name in named)
