"""Write a file so that it appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT = ".draft"


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Gives the file to write, which then takes the place of `path`."""
    draft = path.with_name(path.name + DRAFT)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
