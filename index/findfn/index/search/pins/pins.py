"""Which units a query pins to the top of its answer, and in what order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from findfn.encoder.tokenizer import Tokenizer
from findfn.index.query import Query
from findfn.index.search.pins.frames import find_frames
from findfn.index.search.pins.names import find_named
from findfn.index.search.pins.paths import files_named
from findfn.index.search.pins.phrases import Source, find_phrase, quoted_in
from findfn.index.search.pins.tracebacks import frames_in
from findfn.index.storage.view import Mask, View
from findfn.parsing.languages import LANGUAGE_NAMES
from findfn.parsing.unit import Kind
from findfn.parsing.words import content_words, split_words

# Pasted text of this many words may be a piece of the workspace itself.
_COPIED_WORDS = range(5, 200)
_MOST_PHRASES = 4
_LONGEST_NAME = 300
_FILE_AS_A_PLACE = re.compile(r"(?:^|\b(?:in|of|inside) )(\S+\.[A-Za-z]\w*)(?![\w(])")


class Pin(NamedTuple):
    """Units that come before all others. Among themselves they keep their order."""

    # Each with the line of its file to show, if there is one.
    units: Mapping[int, int | None]
    reason: str
    # A name is no reason to show one function many times, but a place is.
    lifts_copies: bool = True


class Pins:
    def __init__(
        self, view: View, allowed: Mask, wanted: Mask, tokenizer: Tokenizer, source: Source
    ) -> None:
        self._view, self._allowed, self._wanted = view, allowed, wanted
        self._tokenizer, self._source = tokenizer, source

    def of(self, query: Query) -> list[Pin]:
        """The first comes first."""
        text = query.text
        pins = [*self._frames(text), *self._phrases(query)]
        if len(text) <= _LONGEST_NAME and "\n" not in text:
            names, files = list(self._names(text)), list(self._files(query))
            # `Cart.json` may be a method, but `cart.py` is a file.
            pins += files + names if re.search(r"/|^[^A-Z]*\.\w+$", text) else names + files
        return [pin for pin in pins if pin.units]

    def _frames(self, text: str) -> Iterator[Pin]:
        found = find_frames(self._view, frames_in(text), self._allowed)
        for number, (unit, line) in enumerate(found.items(), 1):
            yield Pin({unit: line}, f"it is frame {number} of those in the workspace")

    def _phrases(self, query: Query) -> Iterator[Pin]:
        text, allowed = query.text, self._allowed
        phrases = quoted_in(text)
        if phrases != [text[1:-1]]:
            phrases = [phrase for phrase in phrases if len(phrase.split()) > 1]
            if query.is_pasted or query.is_long:
                phrases = [text] if len(split_words(text[:5000])) in _COPIED_WORDS else []
            # A message with its values filled in is often held by a test, and not by what prints it.
            if "\n" not in text:
                allowed = allowed & self._wanted
        found = [
            find_phrase(self._view, phrase, allowed, self._tokenizer, self._source)
            for phrase in phrases[:_MOST_PHRASES]
        ]
        counts = Counter(unit for some in found for unit in some)
        lines = {unit: line for some in reversed(found) for unit, line in some.items()}
        for count in range(len(found), 0, -1):
            units = {unit: line for unit, line in lines.items() if counts[unit] == count}
            yield Pin(units, "it holds those words, in that order")

    def _names(self, text: str) -> Iterator[Pin]:
        named = find_named(self._view, text, self._allowed)
        ids = named.ids
        # Plain words may be a topic and not a name. So only a compound identifier lifts a test
        # above product code, and a query with spaces lifts only methods.
        if " " in text or len(set(content_words(text))) < 2:
            ids = ids[self._wanted[ids]]
        if " " in text:
            ids = ids[self._view.kind[ids] == Kind.METHOD]

        def line_of(unit: int) -> int | None:
            details = self._view.details(unit)
            row = details.member_line(named.term)
            return None if row is None else details.range.start.line + row

        for some, reason in (
            (ids[np.isin(ids, named.as_typed, assume_unique=True)], "its name is the query"),
            (ids, "its name has the query's words"),
        ):
            is_method = (self._view.kind[some] == Kind.METHOD).tolist()
            pairs = zip(some.tolist(), is_method, strict=True)
            units = {unit: None if method else line_of(unit) for unit, method in pairs}
            yield Pin(units, reason, lifts_copies=False)

    def _files(self, query: Query) -> Iterator[Pin]:
        text = query.text.strip("\"'`")
        # `Makefile` is a file's name, but `install` is a word.
        files = [
            file
            for file in files_named(self._view, text)
            if "/" in text or not re.search(r"(?:^|/)[a-z]+$", file.version.path)
        ]
        if not files and not query.is_pasted:
            # "rounding in tax.py" asks for code in that file, and "read package.json" does not.
            files = [
                file
                for name in _FILE_AS_A_PLACE.findall(text)[:_MOST_PHRASES]
                for file in files_named(self._view, name)
                if file.version.language in LANGUAGE_NAMES
            ]
        units = [unit for file in files for unit in file.ids if self._allowed[unit]]
        yield Pin(dict.fromkeys(units), "it is in the file that the query names")
