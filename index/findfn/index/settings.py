"""What a user can configure."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pathspec import GitIgnoreSpec

from findfn.base.errors import FindfnError
from findfn.base.pool import default_size
from findfn.encoder.folder import BUNDLED


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = ()
    max_file_size: int = 5_000_000
    workers: int = field(default_factory=default_size)
    model: Path = BUNDLED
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
        size = whole_number(values.get("maxFileSize"), "the setting maxFileSize", 1, 100_000_000)
        workers = whole_number(values.get("workers"), "the setting workers", 0, 64)
        return cls(
            exclude=tuple(exclude) if isinstance(exclude, list) else (),
            max_file_size=size or default.max_file_size,
            workers=workers or default.workers,
            model=base / os.path.expanduser(model) if model else default.model,
        )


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


def _is_glob_list(value: object) -> bool:
    if not isinstance(value, list) or not all(isinstance(glob, str) for glob in value):
        return False
    try:
        GitIgnoreSpec.from_lines(value)
    except (ValueError, re.error):
        return False
    return True
