"""What a long text says: its headline, its words, the names in it, and what it quotes."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain, pairwise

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
_DOTTED = re.compile(r"([^\W\d]\w*+(?:(?:[.#/\\]|::|->)[^\W\d]\w*+)*+)")
_JOINT = re.compile(r"[.#/\\]|::|->")
_COMPOUND = re.compile(r"[\W_]|[a-zA-Z0-9][A-Z]")
_BEFORE_A_PROPER_NAME = re.compile(r"[a-z,] |.[(\[]")
_FEWEST_WORDS = 3


class ReportText:
    def __init__(self, text: str) -> None:
        # A log says the same thing many times, with other numbers.
        lines = list({_NUMBER.sub("", line): line for line in text.split("\n")}.values())
        self.text = text = "\n".join(lines)
        self.headline = _headline(lines)
        self.words = Counter(chain.from_iterable(map(_words_in, text.split())))
        written, as_code, called = _identifiers(text)
        # All identifiers, and those that are written as code and not as English.
        self.names = dict.fromkeys(chain.from_iterable(map(_parts, written)))
        self.code_names = Counter(chain.from_iterable(map(_parts, as_code)))
        self.called = {_parts(each)[-1] for each in called}
        # Names that follow each other, as in `Cart.total` and `shop/cart`, in lower case.
        self.joined = {pair for each in set(as_code) for pair in pairwise(_parts(each.lower()))}
        self.headline_names = set(re.findall(r"\w+", self.headline))
        quotes = [*_ERROR.findall(text), *(quote for _, quote in _QUOTE.findall(text))]
        self.quotes = [quote for quote in dict.fromkeys(quotes) if quote.count(" ") >= 2]

    @property
    def words_in_order(self) -> list[str]:
        """As the index would read it, if it were code."""
        return code_words(self.text.replace("\n", " ").encode(errors="replace"))


@lru_cache(4096)
def _words_in(chunk: str) -> list[str]:
    return [word for word in content_words(chunk) if not word.isdigit()]


_parts = lru_cache(4096)(_JOINT.split)


def _identifiers(text: str) -> tuple[list[str], list[str], list[str]]:
    """With their qualifiers: all of them, those that are written as code, and those called."""
    pieces = _DOTTED.split(text)
    written, as_code, called = pieces[1::2], [], []
    is_compound = {each: _COMPOUND.search(each) for each in set(written)}
    last = ""
    for gap, name, rest in zip(pieces[::2], written, pieces[2::2], strict=False):
        if (after := rest[:1]) == "(":
            called.append(name)
        if (
            is_compound[name]
            or after in ("(", "`", "=")
            or gap.endswith((".", "@", "`"))
            or (name[0].isupper() and _BEFORE_A_PROPER_NAME.fullmatch((last + gap)[-2:]))
        ):
            as_code.append(name)
        last = name
    return written, as_code, called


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
