"""The words of a long text, as `split_words` cuts ASCII, without a Python object for each."""

import string
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# In this order: the last four make up identifiers, and the last three words.
_OTHER, _LINE_END, _UNDERSCORE, _DIGIT, _UPPER, _LOWER = range(6)
_MEMBERS = ("\n", "_", string.digits, string.ascii_uppercase, string.ascii_lowercase)
_CLASS_OF = {ord(each): class_ for class_, some in enumerate(_MEMBERS, 1) for each in some}
_CLASSES = bytes(_CLASS_OF.get(byte, _OTHER) if byte < 128 else _LOWER for byte in range(256))
_LONGEST_PLURAL_ACRONYM = 6

# A spelling is known by two 64-bit numbers that hold its bytes. Longer ones are rare.
_HALF = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_HALF + 1)], np.uint64)
_SLOT_BITS = 17
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
# What a text must start and end with, so that no look to either side leaves it.
MARGIN = b" " * 2 * _HALF


class Spellings(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    # Whether it is a whole identifier.
    is_whole: NDArray[np.bool_]


def find_spellings(text: bytes) -> Spellings:
    """Each line end counts as a word, and each byte beyond ASCII as a small letter."""
    classes = np.frombuffer(text.translate(_CLASSES), np.uint8)
    before, after = classes[:-1], classes[1:]
    is_line_end = classes == _LINE_END
    is_capital = (before == _UPPER) & (after == _LOWER)
    is_cut = (before != after) ^ is_capital | is_line_end[1:]

    # An acronym ends before the capital of the next word, but `URLs` is one word.
    last = np.flatnonzero(is_capital[1:] & (before[:-1] == _UPPER)) + 1
    is_plural = (np.frombuffer(text, np.uint8)[last + 1] == ord("s")) & (after[last + 1] != _LOWER)
    is_plural &= (classes[last[:, None] - 1 - np.arange(_LONGEST_PLURAL_ACRONYM)] != _UPPER).any(1)
    is_cut[last[~is_plural] - 1] = True

    is_word = (classes >= _DIGIT) | is_line_end
    starts, ends = (np.flatnonzero(is_cut & side) + 1 for side in (is_word[1:], is_word[:-1]))
    is_whole = np.maximum(classes.take(starts - 1), classes.take(ends)) < _UNDERSCORE
    return Spellings(starts, ends, is_whole)


class SpellingCache:
    """A direct-mapped cache of a function from a spelling to a number."""

    def __init__(self, function: Callable[[bytes], int]) -> None:
        self._function = function
        # The halves of a spelling, and its number.
        self._slots = np.zeros((1 << _SLOT_BITS, 3), np.uint64)

    def numbers(self, text: bytes, spellings: Spellings) -> NDArray[np.uint32]:
        starts, ends, _ = spellings
        sizes = ends - starts
        at_each_byte = np.ndarray(len(text) - _HALF, "<u8", text, strides=1)
        first = at_each_byte[starts] & _MASKS.take(sizes, mode="clip")
        second = at_each_byte[starts + _HALF] & _MASKS.take(sizes - _HALF, mode="clip")
        places = ((first * _GOLDEN_RATIO + second) * _GOLDEN_RATIO >> 64 - _SLOT_BITS).view(np.intp)
        slots = self._slots.take(places, 0)
        numbers: NDArray[np.uint32] = slots[:, 2].astype(np.uint32)

        is_miss = (slots[:, 0] != first) | (slots[:, 1] != second) | (sizes >= 2 * _HALF)
        missed = np.flatnonzero(is_miss)
        spans = map(slice, starts[missed].tolist(), ends[missed].tolist())
        numbers[missed] = list(map(self._function, map(text.__getitem__, spans)))
        self._slots[places[missed]] = np.stack([first[missed], second[missed], numbers[missed]], 1)
        return numbers
