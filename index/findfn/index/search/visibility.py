"""Whether a library's unit is something that its users can call."""

import re

from findfn.index.storage.contents import Details

_HIDDEN_NAME = re.compile(r"(?:^|[.:])(?:#|_(?!_\w+__$))")
_RESTRICTED = re.compile(r"(?:\w+ ){0,3}(?:private|protected|internal|fileprivate) |pub\(")
_OPEN = re.compile(r"(?:\w+ ){0,3}(?:public|default|pub|macro_rules!) ")


def is_public(unit: Details, language: str, has_body: bool) -> bool:
    """By its own declaration. Whole files are judged by their paths, as `Origin.INTERNAL`."""
    if unit.kind == "block" or _RESTRICTED.match(unit.signature):
        return False
    if language == "go":
        return not any(name[:1].islower() for name in (unit.name, unit.container))
    if language in ("java", "rust"):
        # The methods of an interface or a trait are public without saying so.
        is_implied = not has_body or (language == "rust" and bool(unit.container and unit.summary))
        return bool(_OPEN.match(unit.signature)) or is_implied
    return not any(map(_HIDDEN_NAME.search, (unit.name, unit.container)))
