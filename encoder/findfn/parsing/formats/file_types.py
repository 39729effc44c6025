"""What a file's name says: whether it is read, and as what."""

from findfn.parsing.formats.left_out import reason_by_path
from findfn.parsing.formats.table import FORMATS
from findfn.parsing.languages import LANGUAGE_NAMES, LANGUAGES, canonical_name

_NAMES = tuple(dict.fromkeys([*LANGUAGE_NAMES, *(row.name for row in FORMATS)]))
_BY_ALIAS = {key: row.name for row in FORMATS for key in (row.name, *row.aliases.split())}


def reason_to_skip(path: str) -> str:
    """Why the file at this path from the root is never opened, or "" if it is read."""
    return reason_by_path(path)


def type_names() -> tuple[str, ...]:
    """Every value that a hit's `language` can have."""
    return _NAMES


def type_named(name: str) -> str | None:
    """The one of `type_names` that a user or an editor means by `TS` or `c++`."""
    return canonical_name(name) or _BY_ALIAS.get(name.lower())


def file_name_for(stem: str, language_id: str) -> str:
    """A name under which an untitled buffer in an editor's language is read rightly."""
    name = type_named(language_id)
    if language_id in ("tsx", "typescriptreact"):
        return stem + ".tsx"
    endings = [row.extensions for row in LANGUAGES if row.name == name]
    endings += [row.files for row in FORMATS if row.name == name]
    ending = endings[0].split()[0] if endings else ".unknown"
    return stem + ending if ending.startswith(".") else f"{stem}/{ending}"
