"""In a worker: read, parse and embed files, reusing every vector that is already known."""

import hashlib
import logging
import marshal
from functools import cache
from pathlib import Path, PurePosixPath

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.tokenizer import CodeInput
from findfn.index.cache import version_of
from findfn.index.jobs import Job, Outcome
from findfn.index.record import Record, pack_methods, quantise
from findfn.index.text import text_packer
from findfn.index.worker import time_limit
from findfn.parsing.errors import FindfnError, SkippedFileError
from findfn.parsing.files import parse_file

_log = logging.getLogger(__name__)
_text_packer = cache(text_packer)


def build_records(model: Path, version: str, jobs: list[Job]) -> list[Outcome]:
    encoder = _encoder(model)
    if version != version_of(encoder.folder):
        raise FindfnError("findfn or its model was replaced while it ran. Restart it.")
    stores = {job.store for job in jobs if job.store}
    stored = {store: store.records([j.path for j in jobs if j.store == store]) for store in stores}
    vectors: dict[int, bytes] = {}
    drafts = []
    for job in jobs:
        previous = stored[job.store].get(job.path) if job.store else None
        vectors |= previous.vectors_by_key() if previous else {}
        vectors |= job.known or {}
        drafts.append(_draft(job, previous, encoder))

    missing = {key: code for _, inputs in drafts for key, code in inputs if key not in vectors}
    for store in stores if missing else ():
        vectors |= store.retired_vectors(missing)
    missing = {key: code for key, code in missing.items() if key not in vectors}
    fresh = quantise(encoder.embed_code(list(missing.values())))
    vectors.update(zip(missing, map(bytes, fresh), strict=True))

    return [
        Outcome(
            record._replace(vectors=b"".join(vectors[key] for key, _ in inputs))
            if inputs
            else record,
            embedded=sum(key in missing for key, _ in inputs),
        )
        for record, inputs in drafts
    ]


def _draft(
    job: Job, previous: Record | None, encoder: Encoder
) -> tuple[Record, list[tuple[int, CodeInput]]]:
    """A record that lacks only its vectors, and the keyed inputs that give them."""
    record = Record(job.path, job.stamp)
    try:
        data = (
            Path(job.file).read_bytes() if job.text is None else job.text.encode(errors="replace")
        )
    except OSError:
        return record._replace(skipped="unreadable"), []
    record = record._replace(digest=hashlib.sha256(data).digest())
    if previous and previous.digest == record.digest:
        return previous._replace(stamp=job.stamp), []
    try:
        with time_limit():
            language, origin, methods = parse_file(PurePosixPath(job.path), data)
    except SkippedFileError as reason:
        return record._replace(skipped=str(reason)), []
    except Exception:
        _log.exception("cannot parse %s", job.file)
        return record._replace(skipped="parser crashed"), []
    inputs = [encoder.input_of(job.path, method) for method in methods]
    keys = [_key(code) for code in inputs]
    texts = [_text_packer(encoder.tokenizer)(job.path, method) for method in methods]
    fields = pack_methods(job.path, methods, keys, texts, origin)
    record = Record(job.path, job.stamp, record.digest, "", language, **fields)
    return record, list(zip(keys, inputs, strict=True))


def _key(code: CodeInput) -> int:
    # Version 2 of the format depends on values alone, not on which objects are shared.
    digest = hashlib.blake2b(marshal.dumps(tuple(code), 2), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


@cache
def _encoder(model: Path) -> Encoder:
    return Encoder(ModelFolder(model))
