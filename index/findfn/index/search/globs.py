"""What a `path` filter matches."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from findfn.base.errors import FindfnError
from findfn.base.paths import folded, ignores_case, real_path
from findfn.index.files.walk import is_within

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each one multiplies the work of matching.
_MAX_WILDCARDS = 6
_MAX_ALTERNATIVES = 64
_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")


class Glob:
    """It reads as a line of `.gitignore` does, with braces. A path to a file or folder is itself."""

    def __init__(
        self, text: str, roots: Sequence[Path], paths: Callable[[], Iterable[str]]
    ) -> None:
        """Brackets and braces are plain text if that way they match one of `paths`."""
        if len(re.findall(r"\*+", text)) > _MAX_WILDCARDS:
            raise FindfnError(f"path has more than {_MAX_WILDCARDS} wildcards")
        self._fold = fold = folded if any(map(ignores_case, roots)) else str
        line = fold(re.sub(r"^\./", "/", text.replace(os.sep, "/")))
        options = _alternatives(line)
        self.lines = options
        if "[" in line or "{" in line:
            escaped = {
                tuple(re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", x) for x in some)
                for some in (options, [line])
            }
            found = (
                lines
                for lines in sorted(escaped, key=len)
                if any(map(_spec(lines).match_file, map(fold, paths())))
            )
            self.lines = next(found, options)
        self._places = {real_path(root / os.path.expanduser(text)) for root in roots}
        self._spec = _spec(self.lines)

    def matches(self, file: str, paths: Iterable[str]) -> bool:
        paths = map(self._fold, paths)
        return any(map(self._spec.match_file, paths)) or is_within(file, self._places)


def _alternatives(glob: str) -> tuple[str, ...]:
    done, waiting = [], [glob]
    while waiting:
        glob = waiting.pop()
        if braces := _BRACES.search(glob):
            before, after = glob[: braces.start()], glob[braces.end() :]
            waiting += (before + option + after for option in braces[1].split(","))
        else:
            done.append(glob)
        if len(done) + len(waiting) > _MAX_ALTERNATIVES:
            raise FindfnError(f"path has more than {_MAX_ALTERNATIVES} alternatives in braces")
    return tuple(done)


@lru_cache(16)
def _spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    # Imported here to keep it out of start-up.
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(re.sub("^[#!]", r"\\\g<0>", line) for line in lines)
    except (ValueError, re.error) as error:
        raise FindfnError(f"path is not a valid glob: {error}") from error
