"""Hard negatives for word order: the same method, with the two sides of its name swapped."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from findfn.parsing.words import STOP_WORDS, split_words
from findfn.training.data.pairs import Pair

_LINKS = ("to", "from", "into", "2")
_VERBS = frozenset(
    "add build cast change convert copy create decode encode format get load make map move parse"
    " read set transform translate write".split()
)
# `{a}` is the source and `{b}` the result.
_NAMES = (
    *["{a} to {b}"] * 5,
    *["{b} from {a}"] * 3,
    *("{verb} {a} to {b}", "{verb} {b} from {a}", "{a} 2 {b}", "{a} into {b}", "{a} as {b}"),
)
_QUERIES = (
    *("{a} to {b}", "{b} from {a}", "{a} into {b}"),
    *["{change} {the} {a} to {the} {b}", "{change} {the} {a} into {the} {b}"] * 2,
    *["{make} {the} {b} from {the} {a}"] * 3,
    *("{make} {the} {b} out of {the} {a}", "{make} {the} {b} for {the} {a}"),
    *("{change} from {the} {a} to {the} {b}", "{change} to {the} {b} from {the} {a}"),
    *("{show} {the} {a} as {the} {b}", "given {the} {a} {make} {the} {b}"),
)
_PHRASES = {
    "change": "convert converts turn change transform translate map parse cast encode decode",
    "make": "get create build make parse compute derive read return returns extract",
    "show": "format render express represent write show serialize parse",
}
# For a corpus in which no name has two sides.
_SPARE_BODIES = 1000
_ARTICLES = ("", "", "", "a", "a", "an", "the", "the", "the given")
_LEADS = ("", "", "", "", "", "how to", "how do i", "where do we", "function to")


def swap_sides(name: str) -> str | None:
    """`convertStringToDate` gives `convert date to string`."""
    words = split_words(name)
    start = int(len(words) > 3 and words[0] in _VERBS)
    for at in range(start + 1, len(words) - 1):
        before, after = words[start:at], words[at + 1 :]
        if words[at] in _LINKS and before != after and before[0] not in _VERBS:
            return " ".join([*words[:start], *after, words[at], *before])
    return None


class OrderExamples:
    """Pairs with a name that runs the right way, each beside a copy that runs the wrong way."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._bodies: list[Pair] = []
        last_words: Counter[str] = Counter()
        others: list[Pair] = []
        for pair in pairs:
            last_words.update(split_words(pair.name)[-1:])
            if swap_sides(pair.name):
                self._bodies.append(pair)
            elif len(others) < _SPARE_BODIES:
                others.append(pair)
        self._real = [(pair, swapped) for pair in self._bodies if (swapped := _told_apart(pair))]
        self._bodies = self._bodies or others
        self._nouns = [
            word
            for word, _ in last_words.most_common(4000)
            if word not in STOP_WORDS and word not in _LINKS
        ] or ["value"]

    def sample(self, count: int, chance: random.Random) -> tuple[list[Pair], list[Pair]]:
        real = chance.sample(self._real, min(len(self._real), count // 4))
        examples = real + [self._invent(chance) for _ in range(count - len(real))]
        return [pair for pair, _ in examples], [replace(pair, name=name) for pair, name in examples]

    def _invent(self, chance: random.Random) -> tuple[Pair, str]:
        """Corpora hold few such names, so most examples are nouns put into templates."""
        a, b = (" ".join(chance.choices(self._nouns, k=chance.choice((1, 1, 2)))) for _ in "ab")
        phrases = {key: chance.choice(words.split()) for key, words in _PHRASES.items()}
        query = chance.choice(_QUERIES).format(a=a, b=b, the=chance.choice(_ARTICLES), **phrases)
        name, verb = chance.choice(_NAMES), chance.choice(sorted(_VERBS))
        body = chance.choice(self._bodies)
        pair = replace(
            body,
            name=name.format(a=a, b=b, verb=verb),
            summary="",
            words=" ".join([a, b, *body.tokens[:20]]),
            description=f"{chance.choice(_LEADS)} {query}",
        )
        return pair, name.format(a=b, b=a, verb=verb)


def _told_apart(pair: Pair) -> str | None:
    """The swapped name, if the description names both sides."""
    swapped = swap_sides(pair.name)
    sides = set(split_words(pair.name)) - _VERBS - set(_LINKS) if swapped else set()
    return swapped if len(sides & set(split_words(pair.description))) >= 2 else None
