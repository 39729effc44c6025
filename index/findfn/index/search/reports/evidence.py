"""What a long text says for each candidate, beyond its headline and its keywords."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.tokenizer import Tokenizer
from findfn.index.search.candidates import Candidates
from findfn.index.search.evidence.callers import calls_to
from findfn.index.search.reports.report import Report
from findfn.index.search.reports.text import ReportText
from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.contents import Details
from findfn.index.storage.view import View

_CONTAINER_AS_TYPED = str.maketrans("<[(:", "....")


def report_evidence(
    view: View, report: Report, candidates: Candidates, tokenizer: Tokenizer
) -> dict[str, Evidence]:
    ids, text = candidates.ids, report.text
    _, edges = calls_to(view, candidates)
    paths = [PurePosixPath(file.version.path.lower()) for file in candidates.files]
    return {
        "all its words": {
            "bm25": report.bm25[ids],
            "bm25 of code words": report.code_bm25[ids],
            "file's bm25": report.file_bm25[ids],
            "share of the unit": report.share_held[ids],
            "callers' best bm25": edges.best_callers(report.bm25, len(ids)),
        },
        "names in it": {
            "named": report.named[ids],
            "file or type named": report.file_named[ids],
            "calls the named": np.log1p(report.calls_named[ids]),
            "called by the named": edges.best_callers(report.named, len(ids)),
            "path named": np.array([(p.parent.name, p.stem) in text.joined for p in paths]),
            "file name": np.array([(p.stem, p.suffix[1:]) in text.joined for p in paths]),
            **_mentions(text, candidates.details),
        },
        "quotes in it": {
            "message held": np.log1p(report.quoted[ids]),
            **_copied(tokenizer.words(text.words_in_order, len(text.text)), candidates.texts),
        },
    }


def _mentions(text: ReportText, units: Sequence[Details]) -> Evidence:
    names = [unit.name.rstrip("?!") for unit in units]
    owners = [unit.container.translate(_CONTAINER_AS_TYPED).partition(".")[0] for unit in units]
    name, owner = (np.log1p([text.code_names[each] for each in some]) for some in (names, owners))
    pairs = zip(map(str.lower, owners), map(str.lower, names), strict=True)
    return {
        "name as code": name,
        "name called": np.array([each in text.called for each in names]),
        "name in the headline": np.array([each in text.headline_names for each in names]),
        "container as code": owner,
        "container in the headline": np.array([each in text.headline_names for each in owners]),
        "both": np.minimum(name, owner),
        "both together": np.array([pair in text.joined for pair in pairs]),
    }


def _copied(tokens: list[int], texts: Sequence[bytes]) -> Evidence:
    """Runs of three words that a unit shares with the text: a pasted line of code, or a message."""
    joined = np.frombuffer(b"".join(texts), np.uint16)
    owners = np.arange(len(texts)).repeat([len(text) // joined.itemsize for text in texts])
    grams, owners = _trigrams(joined[joined != 0]), owners[joined != 0][2:]
    is_shared = np.isin(grams, _trigrams(np.array(tokens, np.uint16)))
    pairs = np.unique(owners[is_shared] << 48 | grams[is_shared])
    _, back, holders = np.unique(pairs & (1 << 48) - 1, return_inverse=True, return_counts=True)
    # For each trigram, how many shared ones end with it.
    places = np.arange(len(grams))
    runs = places - np.maximum.accumulate(np.where(is_shared, -1, places))
    longest = np.zeros(len(texts))
    np.maximum.at(longest, owners[is_shared], runs[is_shared])
    return {
        "rare runs shared": np.log1p(np.bincount(pairs >> 48, 1 / holders[back], len(texts))),
        "longest run shared": np.log1p(longest),
    }


def _trigrams(tokens: NDArray[np.uint16]) -> NDArray[np.int64]:
    wide = tokens.astype(np.int64)
    grams: NDArray[np.int64] = wide[:-2] << 32 | wide[1:-1] << 16 | wide[2:]
    return grams
