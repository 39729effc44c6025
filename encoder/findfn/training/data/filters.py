"""The published reasons to drop a pair."""

import re
from collections.abc import Mapping, Sequence

from findfn.parsing.snippets.snippet import Snippet

_FEWEST_TOKENS, _MOST_TOKENS = 3, 256
# Published descriptions are tokenized already, so `<img src` may come as `< img src`.
_MARKUP_OR_LINK = re.compile(
    r"\b(?:https?|ftp) ?: ?/ ?/|\bhttps?(?: :)? *$|\bwww ?\.|<(?: ?/ ?)?[a-z]\w*(?: [^<>]*)?/?>"
    r"|< (?:/ )?(?:img|a|p|br|b|i|em|code|pre|tt|ul|li|div|span|table|h\d)(?: \w+ =[^<>]*| /)? >|< ?img\b"
)


def reason_to_drop(tokens: Sequence[str], snippet: Snippet) -> str | None:
    """The first filter that a description's tokens and their code fail."""
    text = " ".join(tokens)
    if not snippet.parses:
        return "code does not parse"
    if len(tokens) < _FEWEST_TOKENS:
        return f"fewer than {_FEWEST_TOKENS} tokens"
    if len(tokens) > _MOST_TOKENS:
        return f"more than {_MOST_TOKENS} tokens"
    if _MARKUP_OR_LINK.search(text):
        return "markup or a link"
    # The paper gives no test. This one tells scripts apart, not languages.
    if not all(letter.isascii() for letter in text if letter.isalpha()):
        return "not English"
    return None


def report(kept: int, noun: str, dropped: Mapping[str, int]) -> str:
    reasons = "".join(f"\n  dropped {count:,}: {reason}" for reason, count in dropped.items())
    return f"{kept:,} {noun}{reasons}"
