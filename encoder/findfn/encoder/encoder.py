"""Run the exported CoNN and DeNN."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial, reduce
from operator import iadd

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.embedder import Embedder, UnitText
from findfn.encoder.folder import ModelFolder
from findfn.encoder.runtime import open_session, open_table
from findfn.encoder.tokenizer import (
    ASPECTS,
    INPUT_WIDTH,
    LSTM_STEPS,
    PADDING,
    Tokenizer,
    pad,
)

_BATCH = 24
# The rows of this many ids fit in a core's cache.
_IDS_IN_A_BATCH = 384
_WIDTH_STEP = 8


class Encoder(Embedder):
    """Both networks give unit vectors. An input is a row of ids, laid out as `ASPECTS` says."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self.tokenizer = Tokenizer(folder.read(files.VOCABULARY).decode().split())
        # The graphs take the table as an input, so that the folder holds it once.
        self.table = open_table(folder)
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
        self.folder.checked(files.CODE_GRAPH)
        self.embed_code([])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._query(text)[0]

    def attention(self, query: str) -> Mapping[int, float]:
        """The share that each of the query's ids has in its vector."""
        return self._query(query)[1]

    def word_vectors(self, ids: NDArray[np.intp]) -> NDArray[np.float32]:
        return unit_rows(self.table, ids)

    def embed_code(self, inputs: Sequence[bytes]) -> NDArray[np.float32]:
        rows = np.frombuffer(b"".join(inputs), np.uint16).reshape(-1, INPUT_WIDTH)
        if len(self._code_sessions) == 1:
            return self._embed_whole(rows)
        *terms, summary = map(partial(self._embed_aspect, rows), ASPECTS, self._code_sessions)
        return _unit(_unit(reduce(iadd, terms)) + summary)

    def _embed_aspect(
        self, rows: NDArray[np.uint16], aspect: str, session: onnxruntime.InferenceSession
    ) -> NDArray[np.float32]:
        """Units share names, places and calls, so each distinct one is embedded once."""
        ids = np.ascontiguousarray(rows[:, ASPECTS[aspect]])
        wholes = ids.view(f"V{ids.itemsize * ids.shape[1]}")[:, 0]
        _, firsts, copies = np.unique(wholes, return_index=True, return_inverse=True)
        ids = ids.take(firsts, 0)
        # Rows of one width share a batch. An LSTM reads no padding, and a mean only a little.
        sizes = np.count_nonzero(ids, 1)
        widths = np.where(sizes > LSTM_STEPS.get(aspect, 0), sizes + -sizes % _WIDTH_STEP, sizes)
        vectors = np.zeros((len(ids), self.folder.dimension), np.float32)
        for width in set(widths.tolist()) - {0}:
            alike, most = np.flatnonzero(widths == width), _IDS_IN_A_BATCH // width
            for first in range(0, len(alike), most):
                batch = alike[first : first + most]
                feed = {"table": self.table, aspect: ids[batch, :width].astype(np.int64)}
                vectors[batch] = session.run(["vector"], feed)[0]
        return vectors.take(copies, 0)

    def _embed_whole(self, rows: NDArray[np.uint16]) -> NDArray[np.float32]:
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
            vectors[batch] = self._code_sessions[0].run(None, {"table": self.table, **aspects})[0]
        return vectors

    def _run_query(self, text: str) -> tuple[NDArray[np.float32], dict[int, float]]:
        ids = self.tokenizer.query(text)
        vectors, weights = self._query_session.run(None, {"table": self.table, "query": pad([ids])})
        return vectors[0], dict(zip(ids, weights[0].tolist(), strict=False))

    @cached_property
    def _code_sessions(self) -> list[onnxruntime.InferenceSession]:
        """One for each aspect. Older folders have only the graph of the whole, which is slower."""
        names = list(filter(self.folder.has, map(files.aspect_graph, ASPECTS)))
        return [open_session(self.folder, name) for name in names or [files.CODE_GRAPH]]

    @cached_property
    def _query_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.QUERY_GRAPH)


def unit_rows(table: NDArray[np.int8], ids: NDArray[np.intp]) -> NDArray[np.float32]:
    return _unit(table[ids].astype(np.float32))


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors).clip(min=1e-12))[:, None]
    return vectors
