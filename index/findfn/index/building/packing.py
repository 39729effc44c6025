"""Pack a batch of parsed files as a segment."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise

import numpy as np
from xxhash import xxh3_64_intdigest

from findfn.index.building.features import Features
from findfn.index.storage.contents import MEMBER, UNITS_IN_A_CHUNK, Details, pack_chunks
from findfn.index.storage.postings import Postings
from findfn.index.storage.segment import Columns, FileVersion, Segment
from findfn.index.storage.terms import call_term, letters_term
from findfn.index.storage.vectors import Vectors
from findfn.parsing.files import ParsedFile
from findfn.parsing.origin import Origin
from findfn.parsing.unit import KIND_NAMES, Unit

_NOT_IN_NAMES = bytes(byte for byte in range(128) if not chr(byte).isalnum() and byte != ord("_"))
_COMMENT_STARTS = (b"//", b"/*", b"* ", b"# ")
_WHITE_SPACE = b" \t\n\r\v\f"


def pack_segment(
    base: str, files: Sequence[tuple[FileVersion, ParsedFile]], features: Features, vectors: Vectors
) -> Segment:
    units = [unit for _, file in files for unit in file.units]
    terms, counts, lengths = features.terms()
    texts = features.texts()
    text = texts.values.tobytes()
    each_text = [text[start:end] for start, end in pairwise((2 * texts.bounds).tolist())]
    rest = zip(map(_details, units), each_text, strict=True)

    versions, starts, ends = [], list[int](), list[int]()
    contents: list[bytes] = []
    for version, file in files:
        size = len(file.units)
        chunks = list(pack_chunks(list(islice(rest, size))))
        bounds = list(accumulate(map(len, chunks), initial=0))
        starts += (bounds[row // UNITS_IN_A_CHUNK] for row in range(size))
        ends += (bounds[row // UNITS_IN_A_CHUNK + 1] for row in range(size))
        versions.append(version._replace(units=size, content_bytes=bounds[-1]))
        contents += chunks

    origins = np.repeat([int(file.origin) for _, file in files], [v.units for v in versions])
    origins[[unit.is_test for unit in units]] |= Origin.TEST.value
    copy_keys = (unit.name.encode() + unit.code.translate(None, _WHITE_SPACE) for unit in units)
    names = (version.path.rpartition("/")[2] for version in versions for _ in range(version.units))
    columns = Columns(
        kind=np.array([unit.kind for unit in units], np.uint8),
        origin=origins.astype(np.uint8),
        has_body=np.array([unit.has_body for unit in units], bool),
        length=lengths.astype(np.float32),
        call_term=np.array([call_term(unit.name) for unit in units], np.uint32),
        copy_key=np.fromiter(map(zlib.crc32, copy_keys), np.uint32),
        passage_key=np.fromiter(map(_passage_key, names, units, each_text), np.int64),
        chunk_start=np.array(starts, np.uint32),
        chunk_end=np.array(ends, np.uint32),
    )
    postings = Postings.build(terms.values, terms.owners, counts)
    packed = np.frombuffer(b"".join(contents), np.uint8)
    return Segment.of(base, versions, columns, vectors, postings, packed)


def _passage_key(file_name: str, unit: Unit, text: bytes) -> int:
    head = f"{file_name}\0{unit.container}\0{unit.name}\0{unit.summary}\0"
    return xxh3_64_intdigest(head.encode(errors="replace") + text) >> 1


def _details(unit: Unit) -> Details:
    names = unit.name, unit.container, unit.signature, unit.summary
    members = b"".join(_member_lines(unit)) if unit.members else b""
    return Details(*names, KIND_NAMES[unit.kind], unit.cell, members, unit.range, unit.name_range)


def _member_lines(unit: Unit) -> Iterator[bytes]:
    """Members come in source order, and a comment may name one before its own line does."""
    lines, row = unit.code.split(b"\n"), 0
    for member in unit.members:
        name = member.encode(errors="replace")
        for at in range(row, len(lines)):
            if name in lines[at] and _defines(lines[at], name):
                row = at
                break
        yield MEMBER.pack(letters_term(member), row)


def _defines(line: bytes, name: bytes) -> bool:
    before, _, after = line.partition(name)
    is_whole = not (before[-1:] + after[:1]).translate(None, _NOT_IN_NAMES)
    return is_whole and not before.lstrip().startswith(_COMMENT_STARTS)
