"""What a user can configure."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeGuard

from findfn.base.errors import FindfnError
from findfn.base.paths import is_whole_disk, real_path
from findfn.base.pool import default_size
from findfn.encoder.folder import BUNDLED


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = ()
    max_file_size: int = 5_000_000
    workers: int = field(default_factory=default_size)
    model: Path = BUNDLED
    # Further folders to search as libraries.
    libraries: tuple[Path, ...] = ()
    # In an editor's window of several folders: each root's own `exclude`, `max_file_size` and `name`.
    folders: Mapping[Path, "Settings"] = field(default_factory=dict)
    # What the editor shows before the paths in a root.
    name: str = ""

    def of(self, root: Path) -> "Settings":
        return self.folders.get(root, self)

    @classmethod
    def parse(cls, values: Mapping[str, object], base: Path) -> Self:
        """Read the protocol's names. A null keeps the default; `base` anchors a relative path."""
        default = cls()
        exclude = values.get("exclude")
        if exclude is not None and not _is_glob_list(exclude):
            raise FindfnError(f"the setting exclude must be a list of globs, not {exclude!r:.80}")
        model = values.get("model")
        if model is not None and not isinstance(model, str):
            raise FindfnError(f"the setting model must be a folder's path, not {model!r:.80}")
        libraries = values.get("libraries")
        if libraries is not None and not _is_text_list(libraries):
            raise FindfnError(
                f"the setting libraries must be a list of folders, not {libraries!r:.80}"
            )
        size = whole_number(values.get("maxFileSize"), "the setting maxFileSize", 1, 100_000_000)
        workers = whole_number(values.get("workers"), "the setting workers", 0, 64)
        return cls(
            exclude=tuple(exclude) if isinstance(exclude, list) else (),
            max_file_size=size or default.max_file_size,
            workers=workers or default.workers,
            model=base / os.path.expanduser(model) if model else default.model,
            libraries=tuple(_library(base / os.path.expanduser(each)) for each in libraries or ()),
        )


def is_too_wide(root: Path) -> bool:
    """A home folder, or anything above one, is no project."""
    return is_whole_disk(root) or Path(real_path(Path.home())).is_relative_to(root)


def whole_number(value: object, name: str, least: int, most: int) -> int | None:
    if value is None:
        return None
    if (
        isinstance(value, int | float)
        and least <= value <= most
        and type(value) is not bool
        and not value % 1
    ):
        return int(value)
    raise FindfnError(f"{name} must be a whole number from {least} to {most}, not {value!r:.80}")


def _library(path: Path) -> Path:
    if not os.path.isdir(path):
        raise FindfnError(f"the library {path} is not a folder")
    if is_too_wide(folder := Path(real_path(path))):
        raise FindfnError(f"the library {path} is too wide to index")
    return folder


def _is_text_list(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_glob_list(value: object) -> bool:
    if not _is_text_list(value):
        return False
    # Imported here to keep it out of start-up.
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines(value)
    except (ValueError, re.error):
        return False
    return True
