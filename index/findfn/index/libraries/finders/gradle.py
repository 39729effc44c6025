"""The dependencies that a Gradle build names. Its scripts are programs, so this reads their habits."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path

from findfn.index.libraries.finders.disk import (
    at,
    first,
    matches,
    read_settings,
    read_text,
    read_toml,
    table_at,
    text_at,
)
from findfn.index.libraries.finders.poms import Dependency
from findfn.index.libraries.finders.project import Project

SCRIPTS = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_COMMENT = re.compile(r"(?<!\S)(?://.*|/\*(?s:.*?)(?:\*/|\Z))")
_ASSIGNMENT = re.compile(r"""\b(\w++)["'\]]{0,2}(?: *+(?:[=:,]|by extra\() *+)["']([\w.+-]+)["']""")
_VARIABLE = re.compile(r"""\$\{[^${}\n]*?\b(\w++)["')\]]*+\}|\$(?:\w++\.)*+(\w+)""")
_SHORT = re.compile(
    r"""(?:\b([pP]latform|enforcedPlatform|mavenBom|classpath)[ (]+)?["']([\w.-]++:[\w.-]++)(?::([^"':@\s]*+))?[^"'\s]*+["']"""
)
_LONG = re.compile(
    r"""\bgroup *[:=] *["']([\w.-]+)["'],\s*name *[:=] *["']([\w.-]+)["']"""
    r"""(?:,\s*version *[:=] *["']?([\w.+-]+))?"""
)
_KOTLIN = r"""(?:kotlin\("|org\.jetbrains\.kotlin\.)(?:jvm|android|multiplatform)"""
_PLUGIN_VERSION = r"""["'][ )]*version[ (]*["']([\w.-]+)"""


def declared(project: Project) -> Iterator[Dependency]:
    """A BOM has the scope `import`."""
    scripts = {folder: _script(folder) for folder in project.holding(*SCRIPTS)}
    assigned = {
        folder: read_settings(folder / "gradle.properties") | dict(_ASSIGNMENT.findall(text))
        for folder, text in scripts.items()
    }
    for folder, text in scripts.items():
        values = ChainMap(*(assigned.get(each, {}) for each in project.upwards(folder)))
        yield from _named(text, values)
        if "gradle" in project.folders[folder]:
            for catalog in matches(folder, "gradle/*.versions.toml"):
                yield from _catalogued(read_toml(catalog))


def _named(script: str, values: Mapping[str, str]) -> Iterator[Dependency]:
    text = _VARIABLE.sub(lambda it: values.get(it[1] or it[2], "$")[:100], script)
    for use, name, version in _SHORT.findall(text):
        if use != "classpath":
            yield Dependency(name, version, "import" if use else "")
    for group, artifact, version in _LONG.findall(text):
        version = version if version[:1].isdigit() else values.get(version.split(".")[-1], "")
        yield Dependency(f"{group}:{artifact}", version)
    # What plugins add.
    if version := first(rf"org\.springframework\.boot{_PLUGIN_VERSION}", text):
        yield Dependency("org.springframework.boot:spring-boot-dependencies", version, "import")
    if re.search(rf"{_KOTLIN}|plugins\.[\w.]{{0,40}}kotlin", text):
        version = first(_KOTLIN + _PLUGIN_VERSION, text)
        yield Dependency("org.jetbrains.kotlin:kotlin-stdlib", version)


def locked(project: Project) -> dict[str, Dependency]:
    folders = project.holding(*SCRIPTS)
    files = (
        file
        for folder in folders
        for file in matches(folder, "gradle.lockfile", "gradle/dependency-locks/*.lockfile")
    )
    lines = re.findall(
        r"^([\w.-]+:[\w.-]+):([^=\s]+)", "\n".join(map(read_text, files)), re.MULTILINE
    )
    return {name: Dependency(name, version) for name, version in lines}


def _script(folder: Path) -> str:
    files = matches(folder, "*.gradle", "*.gradle.kts", "gradle/*.gradle")
    return _COMMENT.sub("", "\n".join(map(read_text, files)))


def _catalogued(catalog: object) -> Iterator[Dependency]:
    for entry in table_at(catalog, "libraries").values():
        short = (
            text_at(entry)
            or text_at(entry, "module")
            or f"{text_at(entry, 'group')}:{text_at(entry, 'name')}"
        )
        group, artifact, version, *_ = *short.split(":"), "", ""
        rich = at(catalog, "versions", text_at(entry, "version", "ref")) or at(entry, "version")
        choices = (
            version,
            text_at(rich),
            *(text_at(rich, key) for key in ("prefer", "strictly", "require")),
        )
        yield Dependency(
            f"{group}:{artifact}",
            next(filter(None, choices), ""),
            "import" if artifact.endswith("-bom") else "",
        )
