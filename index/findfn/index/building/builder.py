"""In a worker: read, parse and embed files, reusing every vector that is already known."""

import hashlib
import logging
import os
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from findfn.base.errors import FindfnError, SkippedFileError
from findfn.base.worker import time_limit
from findfn.encoder.folder import ModelFolder
from findfn.encoder.tokenizer import INPUT_WIDTH
from findfn.index.building.features import Features
from findfn.index.building.jobs import Job, Outcome
from findfn.index.building.lexicon import Lexicon
from findfn.index.building.packing import pack_files
from findfn.index.model import Model
from findfn.index.storage.cache import version_of
from findfn.index.storage.record import Record, pack_vectors
from findfn.index.storage.store import Store
from findfn.parsing.files import ParsedFile, parse_file, readable_text

_log = logging.getLogger(__name__)
_MAX_LEXICON = 200_000
_REWRITE_SECONDS = 0.1
_MOST_READS = 10


@cache
def builder_for(model: Path) -> "Builder":
    return Builder(Model(ModelFolder(model)))


class _Draft(NamedTuple):
    record: Record
    # Absent if the record is complete.
    parsed: ParsedFile | None = None
    data: bytes = b""


class Builder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._lexicon = Lexicon(model.words.tokenizer)
        if not model.embedder:
            model.words.embed_rows(np.zeros((1, INPUT_WIDTH), np.uint16))

    def build(self, version: str, jobs: Sequence[Job]) -> list[Outcome]:
        if version != version_of(self._model.folder):
            raise FindfnError("findfn or its model was replaced while it ran. Restart it.")
        stores = {job.store for job in jobs if job.store}
        stored = {s: s.records([job.path for job in jobs if job.store is s]) for s in stores}
        vectors: dict[int, bytes] = {}
        drafts = []
        for job in jobs:
            previous = stored[job.store].get(job.path) if job.store else None
            vectors |= previous.vectors_by_key() if previous else {}
            vectors |= job.known or {}
            drafts.append(_read(job, previous))
        built = iter(self._complete(drafts, vectors, stores))
        return [next(built) if draft.parsed else Outcome(draft.record) for draft in drafts]

    def _complete(
        self, drafts: list[_Draft], vectors: dict[int, bytes], stores: set[Store]
    ) -> list[Outcome]:
        files = [(record, parsed) for record, parsed, _ in drafts if parsed]
        if not files:
            return []
        if len(self._lexicon) > _MAX_LEXICON:
            self._lexicon = Lexicon(self._model.words.tokenizer)
        paths = [record.path for record, parsed in files for _ in parsed.units]
        features = Features(self._lexicon, paths, [m for _, file in files for m in file.units])
        inputs: Any
        if embedder := self._model.embedder:
            inputs = [
                each
                for record, parsed, data in drafts
                if parsed
                for each in embedder.inputs(
                    record.path, readable_text(PurePosixPath(record.path), data), parsed.units
                )
            ]
        else:
            inputs = features.inputs()
        keys = self._model.keys_of(inputs)

        missing = {key: row for row, key in enumerate(keys) if key not in vectors}
        for store in stores if missing else ():
            vectors |= store.retired_vectors(missing)
        missing = {key: row for key, row in missing.items() if key not in vectors}
        fresh = pack_vectors(self._model.embed(inputs, list(missing.values())))
        vectors.update(zip(missing, fresh, strict=True))

        outcomes, start = [], 0
        for record in pack_files(files, features, keys, vectors):
            end = start + record.size
            outcomes.append(Outcome(record, sum(map(missing.__contains__, keys[start:end]))))
            start = end
        return outcomes


def _read(job: Job, previous: Record | None) -> _Draft:
    record = Record(job.path, job.stamp)
    if job.text is not None:
        data = job.text.encode(errors="replace")
    else:
        try:
            data = _read_whole(job.file)
        except OSError:
            return _Draft(record._replace(skipped="unreadable"))
    digest = hashlib.sha256(data).digest()
    if previous and previous.digest == digest:
        return _Draft(previous._replace(stamp=job.stamp))
    try:
        with time_limit():
            parsed = parse_file(PurePosixPath(job.path), data)
    except SkippedFileError as reason:
        return _Draft(Record(job.path, job.stamp, digest, str(reason)))
    except Exception:
        _log.exception("cannot parse %s", job.file)
        return _Draft(Record(job.path, job.stamp, digest, "parser crashed"))
    record = Record(job.path, job.stamp, digest, "", parsed.language)
    return _Draft(record, parsed, data) if parsed.units else _Draft(record)


def _read_whole(path: str) -> bytes:
    """A file that is being rewritten is empty or cut short for a moment, which is waited out."""
    for _ in range(_MOST_READS):
        with open(path, "rb", buffering=0) as file:
            data = file.read()
            status = os.fstat(file.fileno())
        is_whole = 0 < len(data) == status.st_size
        if is_whole or not 0 <= time.time() - status.st_mtime < _REWRITE_SECONDS:
            break
        time.sleep(_REWRITE_SECONDS / _MOST_READS)
    return data
