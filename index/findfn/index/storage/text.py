"""A unit's words as the model's token ids, in order, for matching word by word at search time.

The text is a series of lines, each ended by a zero: the name, the place, the doc, and then one for
each line of the source.
"""

from array import array

from findfn.encoder.tokenizer import Tokenizer
from findfn.parsing.words import LINE_END

NAME, PLACE, DOC, BODY = range(4)


def body_words(text: bytes, tokenizer: Tokenizer) -> list[str]:
    """The distinct words at the start of a packed text's body."""
    pieces = [
        tokenizer.vocabulary[piece] if piece else LINE_END for piece in array("H", text[:1200])
    ]
    body = " ".join(pieces).replace(" ##", "").split(LINE_END, BODY)[-1]
    return list(dict.fromkeys(body.split()))
