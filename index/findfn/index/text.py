"""A method's words as the model's ids, in order, for matching word by word at search time.

The text is a run of lines, each ended by a zero: the name, the place, the doc, and then one for
each line of the source.
"""

from array import array
from collections.abc import Callable

from findfn.encoder.tokenizer import Tokenizer, place_words
from findfn.index.terms import doc_words
from findfn.parsing.memo import memoised
from findfn.parsing.method import Method
from findfn.parsing.words import LINE_END, split_words

NAME, PLACE, DOC, BODY = range(4)
_MAX_DOC_WORDS = 80
_MAX_BODY_WORDS = 3000


def text_packer(tokenizer: Tokenizer) -> Callable[[str, Method], bytes]:
    @memoised
    def packed(word: str) -> bytes:
        return array("H", (0,) if word == LINE_END else tokenizer.word(word)).tobytes()

    def pack(path: str, method: Method) -> bytes:
        words = (
            *(*split_words(method.name), LINE_END),
            *(*place_words(path, method.container), LINE_END),
            *(*doc_words(method)[:_MAX_DOC_WORDS], LINE_END),
            *(*method.words[:_MAX_BODY_WORDS], LINE_END),
        )
        return b"".join(map(packed, words))

    return pack


def body_words(text: bytes, tokenizer: Tokenizer) -> list[str]:
    """The distinct words at the start of a packed text's body."""
    pieces = [
        tokenizer.vocabulary[piece] if piece else LINE_END for piece in array("H", text[:1200])
    ]
    body = " ".join(pieces).replace(" ##", "").split(LINE_END, BODY)[-1]
    return list(dict.fromkeys(body.split()))
