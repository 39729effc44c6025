"""Pack a batch of parsed files as records."""

import marshal
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from findfn.index.building.features import Features
from findfn.index.storage.record import ROW, Record
from findfn.index.storage.terms import call_term, letters_term
from findfn.parsing.files import ParsedFile
from findfn.parsing.origin import Origin
from findfn.parsing.unit import KIND_NAMES, Unit

_NOT_IN_NAMES = bytes(byte for byte in range(128) if not chr(byte).isalnum() and byte != ord("_"))
_COMMENT_STARTS = (b"//", b"/*", b"* ", b"# ")
_WHITE_SPACE = b" \t\n\r\v\f"


def pack_files(
    files: Sequence[tuple[Record, ParsedFile]],
    features: Features,
    keys: Sequence[int],
    vectors: Mapping[int, bytes],
) -> Iterator[Record]:
    methods = [method for _, file in files for method in file.units]
    sizes = [len(file.units) for _, file in files]
    bounds = list(accumulate(sizes, initial=0))
    first_of_file = np.repeat(bounds[:-1], sizes)
    terms, counts, lengths = features.terms()
    texts = features.texts()
    text = texts.values.tobytes()
    parts = [b""] * (2 * len(methods))
    parts[::2] = map(_details, methods)
    parts[1::2] = [text[start:end] for start, end in pairwise((2 * texts.bounds).tolist())]
    offsets = np.cumsum([0, *map(len, parts)])

    rows = np.zeros(len(methods), ROW)
    rows["key"] = keys
    rows["kind"] = [m.kind for m in methods]
    rows["origin"] = np.repeat([file.origin for _, file in files], sizes)
    rows["origin"][[m.is_test for m in methods]] |= Origin.TEST.value
    rows["has_body"] = [m.has_body for m in methods]
    rows["term_count"], rows["length"] = terms.sizes, lengths
    rows["call_term"] = [call_term(m.name) for m in methods]
    rows["copy_key"] = [
        zlib.crc32(m.name.encode() + m.code.translate(None, _WHITE_SPACE)) for m in methods
    ]
    file_starts = offsets[2 * first_of_file]
    rows["details_start"] = offsets[:-1:2] - file_starts
    rows["text_start"], rows["text_end"] = offsets[1::2] - file_starts, offsets[2::2] - file_starts

    for (record, _), (start, end) in zip(files, pairwise(bounds), strict=True):
        own_terms = slice(terms.bounds[start], terms.bounds[end])
        yield record._replace(
            rows=rows[start:end].tobytes(),
            vectors=b"".join(map(vectors.__getitem__, keys[start:end])),
            terms=terms.values[own_terms].tobytes(),
            counts=counts[own_terms].tobytes(),
            contents=b"".join(parts[2 * start : 2 * end]),
        )


def _details(method: Unit) -> bytes:
    (start, end), (name_start, name_end) = method.range, method.name_range
    strings = (method.name, method.container, method.signature, method.summary)
    rest = (KIND_NAMES[method.kind], method.cell, b"".join(_member_lines(method)))
    return marshal.dumps(strings + start + end + name_start + name_end + rest, 4)


def _member_lines(unit: Unit) -> Iterator[bytes]:
    """Members come in source order, and a comment may name one before its own line does."""
    if not unit.members:
        return
    lines, row = unit.code.split(b"\n"), 0
    for member in unit.members:
        name = member.encode(errors="replace")
        rows = (at for at in range(row, len(lines)) if _defines(lines[at], name))
        row = next(rows, row)
        yield struct.pack("<II", letters_term(member), row)


def _defines(line: bytes, name: bytes) -> bool:
    before, found, after = line.partition(name)
    is_whole = not (before[-1:] + after[:1]).translate(None, _NOT_IN_NAMES)
    return bool(found) and is_whole and not before.lstrip().startswith(_COMMENT_STARTS)
