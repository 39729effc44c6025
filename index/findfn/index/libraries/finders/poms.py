"""What Maven and Gradle have downloaded, and what its POMs say."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from findfn.index.files.stamps import Stamp, stamp_at
from findfn.index.libraries.finders.disk import (
    first,
    folder_from,
    home,
    names_in,
    newest_first,
    read_text,
    real,
)

_NAME = re.compile(r"\w[\w.+-]*:\w[\w.+-]*")
_VERSION = re.compile(r"\w[\w.+-]*(?<![+])")
_PROPERTY = re.compile(r"\$\{([^${}]*)\}")
_LONGEST_VALUE = 300


class Dependency(NamedTuple):
    # group:artifact
    name: str
    version: str = ""
    scope: str = ""
    is_optional: bool = False
    exclusions: tuple[str, ...] = ()


class Pom(NamedTuple):
    name: str = ""
    parent: Dependency | None = None
    parent_path: str = ""
    properties: dict[str, str] = {}  # noqa: RUF012
    dependencies: tuple[Dependency, ...] = ()
    managed: tuple[Dependency, ...] = ()
    modules: tuple[str, ...] = ()


class Repository:
    """Maven's local repository and Gradle's cache, as one."""

    def __init__(self) -> None:
        settings = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", read_text(home() / ".m2/settings.xml"))
        chosen = first(r"-Dmaven\.repo\.local=(\S+)", os.getenv("MAVEN_OPTS", "")) or first(
            r"<localRepository>([^<]*)", settings
        )
        chosen = _PROPERTY.sub(
            lambda it: os.getenv(it[1].removeprefix("env."), str(home())), chosen.strip()
        )
        self._maven = real(home() / (chosen or ".m2/repository"))
        self._gradle = real(
            folder_from("GRADLE_USER_HOME", ".gradle") / "caches/modules-2/files-2.1"
        )
        self._poms: dict[str, Pom] = {}
        self._managed: dict[Dependency, dict[str, Dependency]] = {}

    def file(self, name: str, version: str, ending: str) -> str:
        if _NAME.fullmatch(name) and _VERSION.fullmatch(version):
            maven, gradle = (os.path.join(folder, version) for folder in self._folders(name))
            base = f"{name.partition(':')[2]}-{version}{ending}"
            if os.path.isfile(file := os.path.join(maven, base)):
                return file
            # Gradle keeps each file in a folder named for its checksum.
            files = (os.path.join(gradle, checksum, base) for checksum in names_in(gradle))
            return next(filter(os.path.isfile, files), "")
        return ""

    def settle(self, name: str, version: str) -> str:
        """For a range, a variable or no version at all: the newest one that is present."""
        if not _NAME.fullmatch(name) or (
            _VERSION.fullmatch(version) and not version.lower().startswith(("latest", "release"))
        ):
            return version
        present = newest_first(each for folder in self._folders(name) for each in names_in(folder))
        start = first(r"^\[([^,]*)\]$", version) or first(r"^(.*)\+$", version)
        usable = (
            each
            for ending in ("-sources.jar", ".pom")
            for each in present
            if each.startswith(start) and self.file(name, each, ending)
        )
        return next(usable, "")

    def released(self, name: str, version: str) -> Pom:
        return self.pom(self.file(name, version, ".pom"))

    def pom(self, file: str) -> Pom:
        """With what it inherits. Its properties are not filled in, as a child may change them."""
        if file not in self._poms:
            # Parents may form a circle.
            self._poms[file] = Pom()
            own, parent = _parse(file, stamp_at(file)), Pom()
            if own.parent:
                beside = os.path.normpath(os.path.join(file, "..", own.parent_path))
                if file.endswith(".xml"):
                    parent = self.pom(
                        beside if beside.endswith(".xml") else os.path.join(beside, "pom.xml")
                    )
                if parent.name != own.parent.name:
                    parent = self.released(own.parent.name, self.settle(*own.parent[:2]))
            self._poms[file] = own._replace(
                properties=parent.properties | own.properties,
                dependencies=own.dependencies + parent.dependencies,
                managed=own.managed + parent.managed,
            )
        return self._poms[file]

    def managed(self, pom: Pom) -> dict[str, Dependency]:
        """Its own entries win over those of the BOMs that it imports, and earlier over later."""
        entries = [_filled(each, pom) for each in reversed(pom.managed)]
        found: dict[str, Dependency] = {}
        for bom in (each for each in entries if each.scope == "import"):
            if bom not in self._managed:
                self._managed[bom] = {}
                self._managed[bom] = self.managed(self.released(bom.name, bom.version))
            found |= self._managed[bom]
        return found | {each.name: each for each in entries}

    def dependencies(self, pom: Pom, is_passed_on: bool = False) -> Iterator[Dependency]:
        """`is_passed_on` keeps only those that its users get too."""
        managed = None
        for each in pom.dependencies:
            if is_passed_on and not _is_passed_on(each):
                continue
            if not (each := _filled(each, pom)).version:
                managed = self.managed(pom) if managed is None else managed
                given = managed.get(each.name, each)
                each = each._replace(
                    version=given.version,
                    scope=each.scope or given.scope,
                    exclusions=each.exclusions or given.exclusions,
                )
            if not is_passed_on or _is_passed_on(each):
                yield each

    def _folders(self, name: str) -> tuple[str, str]:
        group, _, artifact = name.partition(":")
        return os.path.join(self._maven, *group.split("."), artifact), os.path.join(
            self._gradle, group, artifact
        )


def _is_passed_on(dependency: Dependency) -> bool:
    return dependency.scope in ("", "compile", "runtime") and not dependency.is_optional


def _filled(dependency: Dependency, pom: Pom) -> Dependency:
    def fill(text: str) -> str:
        # Properties refer to others, perhaps in a circle.
        for _ in range(6):
            if "$" not in text or len(text) > _LONGEST_VALUE:
                break
            text = _PROPERTY.sub(lambda it: pom.properties.get(it[1], it[0])[:_LONGEST_VALUE], text)
        return text

    return Dependency(fill(dependency.name), fill(dependency.version), *dependency[2:])


@lru_cache(maxsize=4096)
def _parse(file: str, stamp: Stamp) -> Pom:
    from xml.etree.ElementTree import Element, ParseError, fromstring

    def fields(element: Element | None) -> dict[str, str]:
        return {} if element is None else {each.tag: (each.text or "").strip() for each in element}

    def dependency(element: Element) -> Dependency:
        said = fields(element)
        exclusions = element.iter("exclusion") if "exclusions" in said else ()
        return Dependency(
            f"{said.get('groupId')}:{said.get('artifactId')}",
            said.get("version", ""),
            said.get("scope", ""),
            said.get("optional") == "true",
            tuple(dependency(each).name for each in exclusions),
        )

    # Without its namespace, and without the entities of HTML that Maven allows.
    text = re.sub(r"""\sxmlns=["'][^"']*["']|&\w+;""", "", read_text(file)).lstrip()
    with suppress(ParseError, ValueError, RecursionError):
        root = fromstring(text)
        own, above = fields(root), fields(parent := root.find("parent"))
        known = {
            key: own.get(key) or above.get(key, "") for key in ("groupId", "artifactId", "version")
        }
        prefixes = (
            ("project", known),
            ("pom", known),
            ("project.parent", above),
            ("parent", above),
        )
        return Pom(
            f"{known['groupId']}:{known['artifactId']}",
            None if parent is None else dependency(parent),
            above.get("relativePath", "../pom.xml"),
            fields(root.find("properties"))
            | {
                f"{prefix}.{key}": value for prefix, said in prefixes for key, value in said.items()
            },
            tuple(map(dependency, root.iterfind("dependencies/dependency"))),
            tuple(map(dependency, root.iterfind("dependencyManagement/dependencies/dependency"))),
            tuple(path.strip() for each in root.iterfind("modules/module") if (path := each.text)),
        )
    return Pom()
