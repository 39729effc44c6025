"""In a worker: read, parse and embed files, reusing every vector that is already known."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest, xxh3_128_digest

from findfn.base.errors import FindfnError, SkippedFileError
from findfn.base.worker import time_limit
from findfn.encoder.embedder import UnitText
from findfn.encoder.folder import ModelFolder
from findfn.encoder.readers import texts_of
from findfn.index.building.features import Features
from findfn.index.building.jobs import Job, Outcome, Recipe
from findfn.index.building.lexicon import Lexicon
from findfn.index.building.packing import pack_segment
from findfn.index.model import Model
from findfn.index.storage.array_file import ArrayFile
from findfn.index.storage.cache import version_of
from findfn.index.storage.segment import FileVersion, Segment
from findfn.index.storage.tables import joined, rows_of
from findfn.index.storage.vectors import Keys, Vectors
from findfn.parsing.files import ParsedFile, parse_file, readable_text
from findfn.parsing.origin import Origin

_log = logging.getLogger(__name__)
_MAX_LEXICON = 200_000
_REWRITE_SECONDS = 0.1
_MOST_READS = 10


@cache
def builder_for(model: Path) -> "Builder":
    return Builder(Model(ModelFolder(model)))


class _Draft(NamedTuple):
    job: Job
    version: FileVersion
    parsed: ParsedFile = ParsedFile("", Origin.PRODUCT, [])
    data: bytes = b""


class Builder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._lexicon = Lexicon(model.words.tokenizer)
        self._segments: dict[Path, Segment] = {}
        model.embedder.warm_up()

    def build(self, recipe: Recipe, jobs: Sequence[Job]) -> list[Outcome]:
        if recipe.version != version_of(self._model.folder):
            raise FindfnError("findfn or its model was replaced while it ran. Restart it.")
        # Each unsaved buffer gets a segment of its own, which never reaches the disk.
        groups = defaultdict[str, list[_Draft]](list)
        for draft in filter(None, map(_read, jobs)):
            groups[draft.job.base if draft.job.text is None else draft.job.file].append(draft)
        self._follow(recipe)
        outcomes: dict[str, Outcome] = {}
        for drafts in groups.values():
            segment, embedded = self._segment(drafts)
            outcomes |= {draft.job.file: Outcome(segment) for draft in drafts}
            outcomes[drafts[0].job.file] = Outcome(segment, embedded)
        return [outcomes.get(job.file, Outcome(None)) for job in jobs]

    def _follow(self, recipe: Recipe) -> None:
        known, self._segments = self._segments, {}
        for path, stamp in recipe.segments.items():
            with suppress(OSError):
                segment = known[path] if path in known else Segment.load("", ArrayFile(path, stamp))
                self._segments[path] = segment

    def _segment(self, drafts: list[_Draft]) -> tuple[Segment, int]:
        """With the number of vectors that it had to make."""
        base, files = drafts[0].job.base, [(draft.version, draft.parsed) for draft in drafts]
        if not (paths := [version.path for version, parsed in files for _ in parsed.units]):
            none = Vectors.none(self._model.folder.dimension)
            return Segment.without_units(base, [version for version, _ in files], none), 0
        if len(self._lexicon) > _MAX_LEXICON:
            self._lexicon = Lexicon(self._model.words.tokenizer)
        features = Features(self._lexicon, paths, [u for _, file in files for u in file.units])
        embedder = self._model.embedder
        inputs = embedder.read_batch(_texts(drafts), features.inputs)
        keys = _keys_of(inputs)
        distinct, rows = np.unique(keys, return_index=True)

        known = [*self._stored(distinct), *(d.job.known for d in drafts if d.job.known)]
        is_new = ~np.isin(distinct, np.concatenate([keys[:0], *(each.key for each in known)]))
        new_inputs = [inputs[row] for row in rows[is_new].tolist()]
        fresh = Vectors.of(distinct[is_new], embedder.embed_code(new_inputs))
        pool = joined([fresh, *known])
        order = pool.key.argsort()
        vectors = rows_of(pool, order[pool.key[order].searchsorted(keys)])
        return pack_segment(base, files, features, vectors), len(fresh.key)

    def _stored(self, keys: Keys) -> list[Vectors]:
        return [
            rows_of(segment.vectors, rows)
            for segment in self._segments.values()
            if segment.source and segment.source.is_intact
            if len(rows := segment.find_keys(keys).rows)
        ]


def _texts(drafts: list[_Draft]) -> Iterator[UnitText]:
    for job, _, parsed, data in drafts:
        if parsed.units:
            text = readable_text(PurePosixPath(job.path), data)
            yield from texts_of(job.path, text, parsed.units)


def _read(job: Job) -> _Draft | None:
    """None if the file is as it was."""
    if job.text is not None:
        data = job.text.encode(errors="replace")
    else:
        try:
            data = _read_whole(job.file) if job.data is None else job.data
        except OSError:
            return _Draft(job, job.version(skipped="unreadable"))
    digest = xxh3_128_digest(data)
    if digest == job.digest:
        return None
    try:
        with time_limit():
            parsed = parse_file(PurePosixPath(job.path), data)
    except SkippedFileError as reason:
        return _Draft(job, job.version(digest, str(reason)))
    except Exception:
        _log.exception("cannot parse %s", job.file)
        return _Draft(job, job.version(digest, "parser crashed"))
    return _Draft(job, job.version(digest, language=parsed.language), parsed, data)


def _read_whole(path: str) -> bytes:
    """A file that is being rewritten is empty or cut short for a moment, which is waited out."""
    for _ in range(_MOST_READS):
        now = time.time()
        with open(path, "rb", buffering=0) as file:
            data = file.read()
            status = os.fstat(file.fileno())
        is_settled = data or abs(now - status.st_mtime) > _REWRITE_SECONDS
        if len(data) == status.st_size and is_settled:
            break
        time.sleep(_REWRITE_SECONDS / _MOST_READS)
    return data


def _keys_of(inputs: Iterable[bytes]) -> Keys:
    """A 63-bit hash of each of an embedder's inputs."""
    hashes = (xxh3_64_intdigest(each) >> 1 for each in inputs)
    return np.fromiter(hashes, np.int64)
