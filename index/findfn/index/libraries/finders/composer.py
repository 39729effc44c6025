"""The PHP packages that Composer has installed."""

import os
from collections.abc import Iterator
from pathlib import Path

from findfn.index.libraries.finders.disk import list_at, read_json, real, table_at, text_at
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library


def find(project: Project) -> Iterator[Library]:
    for folder in project.holding("composer.json", "vendor"):
        manifest = read_json(folder / "composer.json")
        direct = {
            name.lower() for kind in ("require", "require-dev") for name in table_at(manifest, kind)
        }
        setting = os.getenv("COMPOSER_VENDOR_DIR") or text_at(manifest, "config", "vendor-dir")
        records = real(folder / os.path.expanduser(setting or "vendor")) / "composer"
        installed = read_json(records / "installed.json")
        # Composer 1 wrote a bare list, and no paths.
        for package in list_at(installed, "packages") or list_at(installed):
            name, version = text_at(package, "name"), text_at(package, "version")
            place = os.path.normpath(records / (text_at(package, "install-path") or f"../{name}"))
            if not (name and os.path.isdir(place)):
                continue
            if version.startswith("dev-") or version.endswith("-dev"):
                version = f"{version}+{text_at(package, 'source', 'reference')[:7]}".rstrip("+")
            target = os.path.realpath(place)
            is_linked = target != place and text_at(package, "dist", "type") == "path"
            yield Library(
                "composer",
                name,
                version,
                Path(target),
                name.lower() in direct,
                is_editable=is_linked,
            )
