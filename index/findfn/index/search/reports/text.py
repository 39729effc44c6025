"""What a long text says: its headline, its words, the names in it, and what it quotes."""

import re
from collections import Counter
from itertools import pairwise

from findfn.encoder.tokenizer import QUERY_LENGTH
from findfn.parsing.words import code_words, content_words

_NUMBER = re.compile(r"\b[0-9a-f]{8,}+\b|\d+")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!]) (?=[A-Z])")
# Lines that open many texts and say nothing.
_PREAMBLE = re.compile(
    r"""(?i)\W*(?:traceback|file "|at \S+ ?\(|(?:hi|hello|hey|thanks|thank you)\b.{0,30}$"""
    r"|(?:describe the|steps to|to reproduce|expected|actual) .{0,30}$|is your feature|prerequisites)"
)
_ERROR = re.compile(r"(?i)(?:error|exception|warning|warn|fatal|panic)\b\]?:? (.{10,300})")
_QUOTE = re.compile(r"""(?<!\w)(["'`])(\w[^"`\n]{8,200}?)\1(?!\w)""")
_DOTTED = re.compile(r"[^\W\d]\w*+(?:(?:[.#/\\]|::|->)[^\W\d]\w*+)*+")
_JOINT = re.compile(r"[.#/\\]|::|->")
_COMPOUND = re.compile(r"_|[a-z0-9][A-Z]|[A-Z]{2}")
_FEWEST_WORDS = 3


class ReportText:
    def __init__(self, text: str) -> None:
        # A log says the same thing many times, with other numbers.
        lines = list({_NUMBER.sub("", line): line for line in text.split("\n")}.values())
        self.text = text = "\n".join(lines)
        self.headline = _headline(lines)
        self.words = Counter(word for word in content_words(text) if not word.isdigit())
        # All identifiers, and those that are written as code and not as English.
        self.names, self.code_names = Counter[str](), Counter[str]()
        self.called: set[str] = set()
        # Names that follow each other, as in `Cart.total` and `shop/cart`, in lower case.
        self.joined: set[tuple[str, str]] = set()
        for match in _DOTTED.finditer(text):
            self._read_names(match)
        self.headline_names = set(re.findall(r"\w+", self.headline))
        quotes = [*_ERROR.findall(text), *(quote for _, quote in _QUOTE.findall(text))]
        self.quotes = [quote for quote in dict.fromkeys(quotes) if quote.count(" ") >= 2]

    @property
    def words_in_order(self) -> list[str]:
        """As the index would read it, if it were code."""
        return code_words(self.text.replace("\n", " ").encode(errors="replace"))

    def _read_names(self, match: re.Match[str]) -> None:
        names, (start, end) = _JOINT.split(match[0]), match.span()
        before, after = self.text[max(0, start - 2) : start], self.text[end : end + 1]
        self.names.update(names)
        if after == "(":
            self.called.add(names[-1])
        is_proper = match[0][0].isupper() and re.fullmatch(r"[a-z,] |.[(\[]", before)
        is_marked = after in ("(", "`", "=") or before.endswith((".", "@", "`"))
        if len(names) > 1 or is_marked or is_proper or _COMPOUND.search(match[0]):
            self.code_names.update(names)
        self.joined.update(pairwise(name.lower() for name in names))


def _headline(lines: list[str]) -> str:
    """Its first sentence that says something. A bare traceback's is its error."""
    errors = [line for line in lines if re.match(r"[\w.]*(?:Error|Exception)\b", line)]
    if errors and lines[0].startswith("Traceback"):
        lines = errors[-1:]
    sentences = (part for line in lines for part in _SENTENCE_END.split(line))
    telling = (
        sentence
        for sentence in sentences
        if len(content_words(sentence[:300])) >= _FEWEST_WORDS and not _PREAMBLE.match(sentence)
    )
    return " ".join(next(telling, lines[0]).split()[:QUERY_LENGTH])
