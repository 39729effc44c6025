"""Let processes that crawl the same files share them out.

Each one lists the files that its workers have in hand. A list is only advice, and a stale one is
passed over, so a process that was suspended or killed holds nobody up for long.
"""

import os
import time
import uuid
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from findfn.index.storage.array_file import delete

_FRESH_SECONDS = 3


class Claims:
    def __init__(self, folders: Collection[Path]) -> None:
        self._folders = folders
        self._own: list[Path] = []
        self._held: set[str] = set()

    def of_others(self) -> set[str]:
        files: set[str] = set()
        for folder in self._folders:
            for claim in set(folder.glob("claim-*")) - set(self._own):
                # A list that is still being written may end within a character.
                with suppress(OSError, UnicodeError):
                    if abs(time.time() - claim.stat().st_mtime) < _FRESH_SECONDS:
                        files.update(os.fsdecode(claim.read_bytes()).split("\0"))
                    else:
                        delete([claim])
        return files

    def hold(self, files: set[str]) -> None:
        """These files, and no longer any others."""
        if files == self._held:
            return
        self._held = files
        # The new list is there before the old one goes, so that nobody sees neither.
        old, name = self._own, f"claim-{uuid.uuid4().hex}"
        self._own = [folder / name for folder in self._folders if files]
        for own in self._own:
            with suppress(OSError):
                own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with open(own, "xb", opener=partial(os.open, mode=0o600)) as claim:
                    claim.write(os.fsencode("\0".join(files)))
        delete(old)

    def close(self) -> None:
        self.hold(set())
