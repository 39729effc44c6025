"""Why a file, or a whole root, has nothing in the index."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from findfn.index.files.walk import walk


def why_left_out(root: Path, file: str, exclude: Sequence[str]) -> str:
    """The rule that keeps an absolute path out of the index, or "" if none does."""
    path = Path(file)
    if not path.is_relative_to(root):
        return f"outside {root}"
    listing = walk(root, {file}, exclude)
    for place in (path, *path.parents):
        reason = listing.left_out.get(str(place)) or listing.skipped.get(str(place))
        if reason == "link" and place != path:
            return f"behind the link {place.relative_to(root)}"
        if reason and (place != path or os.path.lexists(file)):
            return reason
    return "" if os.path.lexists(file) else "does not exist"


def why_empty(root: Path, exclude: Sequence[str]) -> str:
    """A sentence on why a root has nothing to search. Walking such a root costs little."""
    if not root.is_dir():
        return f"{root} {'is not a folder' if root.exists() else 'does not exist'}."
    listing = walk(root, exclude=exclude)
    if str(root) in listing.skipped:
        return f"{root} cannot be read."
    reasons = Counter(
        "behind a link, and links are not followed" if reason == "link" else f"skipped ({reason})"
        for reason in listing.skipped.values()
    )
    reasons.update(reason for reason in listing.left_out.values() if reason != "inside .git")
    causes = " or ".join(reason for reason, _ in reasons.most_common(3))
    causes += ", among other reasons" * (len(reasons) > 3)
    if listing.files:
        rest = f", and the rest is {causes}" * bool(causes)
        return f"The files listed in {root} hold nothing that can be searched{rest}."
    return f"Everything in {root} is {causes}." if causes else f"{root} holds no files."
