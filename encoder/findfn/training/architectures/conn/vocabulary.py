"""Choose the one vocabulary that code and queries share."""

import string
from collections import Counter
from collections.abc import Iterable

from findfn.parsing.words import split_words
from findfn.training.data.pairs import Pair

_ENDING_SHARE = 0.08
_MAX_NUMBER_LENGTH = 4


def build_vocabulary(projects: Iterable[Iterable[Pair]], size: int) -> list[str]:
    """Whole words first, then `##endings` that spell the words left over. Entry 0 is padding."""
    # The square root favours a word that many projects use over one that a single project repeats.
    scores: dict[str, float] = {}
    for project in projects:
        counts: Counter[str] = Counter()
        for pair in project:
            counts.update({*pair.tokens, *split_words(f"{pair.name} {pair.description}")})
        for word, count in counts.items():
            scores[word] = scores.get(word, 0) + count**0.5
    ranked = sorted(
        (word for word in scores if not word.isdigit() or len(word) <= _MAX_NUMBER_LENGTH),
        key=lambda word: (-scores[word], word),
    )
    letters = string.ascii_lowercase + string.digits
    vocabulary = dict.fromkeys(["[PAD]", *letters, *(f"##{letter}" for letter in letters)])
    for word in ranked:
        if len(vocabulary) < size * (1 - _ENDING_SHARE):
            vocabulary[word] = None
    endings = Counter(
        f"##{word[cut:]}"
        for word in ranked
        for cut in range(2, len(word) - 1)
        if word[:cut] in vocabulary
    )
    for ending, count in endings.most_common(max(0, size - len(vocabulary))):
        if count > 1:
            vocabulary[ending] = None
    return list(vocabulary)
