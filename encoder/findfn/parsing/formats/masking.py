"""Hide the secrets in a config file. Every other character keeps its position."""

import re

from findfn.base.memo import memoised
from findfn.parsing.formats.secret_values import SecretFinder
from findfn.parsing.formats.table import Format

# Switches, version ranges, and references to a secret that is kept elsewhere.
_NO_SECRET = re.compile(
    r"(?i:true|false|yes|no|null)|~|(?:[~^]|>= ?)\d+\.[\d.x]+|(?:Bearer )?"
    r"(?:\$\{\{[^{}]*\}\}|\{\{[^{}\"']*\}\}|\$\{[\w.]+\}|\$\(\w+\)|\$[A-Z_]+)"
)

# These are secrets wherever they stand. Each starts with fixed text, which is found fastest.
_EVIDENT = [
    re.compile(pattern)
    for pattern in (
        r"""://[^\s/:@"']*+:((?:[^\s/@"'<>]|/(?<!\d/)){1,200}+(?:@[^\s/@"'<>,]*+(?=@))*)@""",
        r"://([\w-]{20,}+)(?::[\w-]*)?@",
        r""":([^\s:"']{1,100})@tcp\(""",
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[^-]|-(?!----)){0,20000}+)(?=-----END)",
        r"_(?:(?<=gh[pousr]_)|(?<=github_pat_)|(?<=[sr]k_live_))(\w{20,})",
        r"-(?:(?<=glpat-)|(?<=xox[abprs]-)|(?<=sk-ant-)|(?<=sk-proj-))([\w-]{20,})",
        r"A(?:KIA|Iza)([\w-]{16,})",
    )
]
_USER_OPTION = re.compile(r""" (?:-u|--user)[ =]["']?[\w.@-]+:(?!\d+\b)([^\s"']+)""")


def mask(text: str, row: Format) -> str:
    """`text` has LF line ends."""
    text = f"\n{text}"
    extents = [found.span(1) for pattern in _EVIDENT for found in pattern.finditer(text)]
    if row.masked != "none":
        extents += [found.span(1) for found in _USER_OPTION.finditer(text)]
        extents += SecretFinder(text, row).secrets()
    pieces: list[str] = []
    done = 1
    for start, end in sorted(extents):
        start = max(start, done)
        if start < end and not _NO_SECRET.fullmatch(text[start:end].strip()):
            pieces += text[done:start], "".join(map(_stand_in, text[start:end]))
            done = end
    return "".join([*pieces, text[done:]])


@memoised
def _stand_in(character: str) -> str:
    """A sign that is as wide in UTF-8 and in UTF-16."""
    width = len(character.encode(errors="replace"))
    return character if character in "\n " else "*·•\U0001f512"[width - 1]
