"""Run the exported CoNN and DeNN."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.folder import ModelFolder
from findfn.encoder.runtime import open_session
from findfn.encoder.tokenizer import (
    ASPECTS,
    INPUT_WIDTH,
    LSTM_STEPS,
    PADDING,
    CodeInput,
    Tokenizer,
    pad,
)
from findfn.parsing.unit import Unit

_BATCH = 24


class Encoder:
    """Both networks give unit vectors, so a dot product is a cosine."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.tokenizer = Tokenizer(folder.read(files.VOCABULARY).decode().split())
        # Both graphs take the table as an input, so that the folder holds it once.
        self.table: NDArray[np.int8] = np.load(folder.checked(files.TABLE))

    def input_of(self, path: str, method: Unit) -> CodeInput:
        return self.tokenizer.code(
            path, method.container, method.name, method.api, method.tokens, method.summary
        )

    def embed_query(self, text: str) -> tuple[NDArray[np.float32], dict[int, float]]:
        """The vector, and the attention that each id got."""
        ids = self.tokenizer.query(text)
        vectors, weights = self._query_session.run(None, {"table": self.table, "query": pad([ids])})
        return vectors[0], dict(zip(ids, weights[0].tolist(), strict=False))

    def word_vectors(self, ids: NDArray[np.intp]) -> NDArray[np.float32]:
        vectors = self.table[ids].astype(np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors).clip(min=1))[:, None]
        return vectors

    def embed_code(self, methods: Sequence[CodeInput]) -> NDArray[np.float32]:
        rows = np.zeros((len(methods), INPUT_WIDTH), np.uint16)
        for columns, lists in zip(ASPECTS.values(), zip(*methods, strict=True), strict=False):
            ids = pad(lists)
            rows[:, columns][:, : ids.shape[1]] = ids
        return self.embed_rows(rows)

    def embed_rows(self, rows: NDArray[np.uint16]) -> NDArray[np.float32]:
        """Each row is a method, with its aspects in the columns that `ASPECTS` gives."""
        vectors = np.empty((len(rows), self.folder.dimension), np.float32)
        starts = [columns.start for columns in ASPECTS.values()]
        sizes = np.add.reduceat(rows != PADDING, starts, 1, np.intp)
        # Methods of like size share a batch, which keeps padding small.
        # It costs most in the LSTMs, which read the name and the first of the calls.
        name, _, api, tokens, _ = sizes.T
        order = np.lexsort((api + tokens, name // 2, api.clip(max=LSTM_STEPS["api"]) // 4))
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            ids, widths = rows[batch].astype(np.int64), sizes[batch].max(0, initial=1).tolist()
            inputs = {
                aspect: ids[:, start : start + width]
                for aspect, start, width in zip(ASPECTS, starts, widths, strict=True)
            }
            vectors[batch] = self._code_session.run(None, {"table": self.table, **inputs})[0]
        return vectors

    @cached_property
    def _code_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.CODE_GRAPH)

    @cached_property
    def _query_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.QUERY_GRAPH)
