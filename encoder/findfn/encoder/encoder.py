"""Run the exported CoNN and DeNN."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.embedder import Embedder, UnitText
from findfn.encoder.folder import ModelFolder
from findfn.encoder.runtime import open_session
from findfn.encoder.tokenizer import (
    ASPECTS,
    INPUT_WIDTH,
    LSTM_STEPS,
    PADDING,
    Tokenizer,
    pad,
)

_BATCH = 24


class Encoder(Embedder):
    """Both networks give unit vectors. An input is a row of ids, laid out as `ASPECTS` says."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.tokenizer = Tokenizer(folder.read(files.VOCABULARY).decode().split())
        # Both graphs take the table as an input, so that the folder holds it once.
        self.table: NDArray[np.int8] = np.load(folder.checked(files.TABLE))
        # One run gives both the vector and the attention that a search asks for.
        self._query = lru_cache(1)(self._run_query)

    def read(self, unit: UnitText) -> bytes:
        row = np.zeros(INPUT_WIDTH, np.uint16)
        for columns, ids in zip(ASPECTS.values(), self.tokenizer.code(unit), strict=True):
            row[columns][: len(ids)] = ids
        return row.tobytes()

    def read_batch(
        self, units: Iterable[UnitText], conn_rows: Callable[[], NDArray[np.uint16]]
    ) -> list[bytes]:
        return [row.tobytes() for row in conn_rows()]

    def warm_up(self) -> None:
        self.embed_code([np.zeros(INPUT_WIDTH, np.uint16).tobytes()])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._query(text)[0]

    def attention(self, query: str) -> Mapping[int, float]:
        """The share that each of the query's ids has in its vector."""
        return self._query(query)[1]

    def word_vectors(self, ids: NDArray[np.intp]) -> NDArray[np.float32]:
        return unit_rows(self.table, ids)

    def embed_code(self, inputs: Sequence[bytes]) -> NDArray[np.float32]:
        rows = np.frombuffer(b"".join(inputs), np.uint16).reshape(-1, INPUT_WIDTH)
        vectors = np.empty((len(rows), self.folder.dimension), np.float32)
        starts = [columns.start for columns in ASPECTS.values()]
        sizes = np.add.reduceat(rows != PADDING, starts, 1, np.intp)
        # Units of like size share a batch, which keeps padding small.
        # It costs most in the LSTMs, which read the name and the first of the calls.
        name, _, api, tokens, _ = sizes.T
        order = np.lexsort((api + tokens, name // 2, api.clip(max=LSTM_STEPS["api"]) // 4))
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            ids, widths = rows[batch].astype(np.int64), sizes[batch].max(0, initial=1).tolist()
            aspects = {
                aspect: ids[:, start : start + width]
                for aspect, start, width in zip(ASPECTS, starts, widths, strict=True)
            }
            vectors[batch] = self._code_session.run(None, {"table": self.table, **aspects})[0]
        return vectors

    def _run_query(self, text: str) -> tuple[NDArray[np.float32], dict[int, float]]:
        ids = self.tokenizer.query(text)
        vectors, weights = self._query_session.run(None, {"table": self.table, "query": pad([ids])})
        return vectors[0], dict(zip(ids, weights[0].tolist(), strict=False))

    @cached_property
    def _code_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.CODE_GRAPH)

    @cached_property
    def _query_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.QUERY_GRAPH)


def unit_rows(table: NDArray[np.int8], ids: NDArray[np.intp]) -> NDArray[np.float32]:
    vectors = table[ids].astype(np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors).clip(min=1))[:, None]
    return vectors
