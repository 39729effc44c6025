"""A unit's words as the model's token ids, in order, for matching word by word at search time.

The text is a series of lines, each ended by a zero: the name, the place, the doc, and then one for
each line of the source.
"""

from array import array

from findfn.encoder.tokenizer import Tokenizer
from findfn.parsing.words import LINE_END

NAME, PLACE, DOC, BODY = range(4)
# A text may lack what a longer body has past this many words and line ends.
LONG_BODY_WORDS = 3000
_BYTES_READ = 2400


def body_words(text: bytes, tokenizer: Tokenizer) -> list[str]:
    """The words of a packed text's body, with their repeats."""
    pieces = [
        tokenizer.vocabulary[piece] if piece else LINE_END
        for piece in array("H", text[:_BYTES_READ])
    ]
    body = " ".join(pieces).replace(" ##", "").split(LINE_END, BODY)[-1]
    return body.split()
