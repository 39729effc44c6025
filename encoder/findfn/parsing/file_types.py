"""What a file's name says: whether it is read, and as what."""

from findfn.parsing.languages import LANGUAGE_NAMES, LANGUAGES, canonical_name, may_be_source


def reason_to_skip(path: str) -> str:
    """Why the file at this path from the root is never opened, or "" if it is read."""
    return "" if may_be_source(path.rpartition("/")[2]) else "unsupported language"


def type_names() -> tuple[str, ...]:
    """Every value that a hit's `language` can have."""
    return LANGUAGE_NAMES


def type_named(name: str) -> str | None:
    """The one of `type_names` that a user or an editor means by `TS` or `c++`."""
    return canonical_name(name)


def file_name_for(stem: str, language_id: str) -> str:
    """A name under which an untitled buffer in an editor's language is read rightly."""
    name = type_named(language_id)
    return stem + next((row.extensions.split()[0] for row in LANGUAGES if row.name == name), ".txt")
