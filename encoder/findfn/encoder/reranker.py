"""The second stage: a small transformer that embeds the query and each of the best candidates."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.embedder import Embedder, UnitText
from findfn.encoder.folder import ModelFolder
from findfn.encoder.passages import Passages, UnitWords
from findfn.encoder.runtime import open_session

_THREADS = 2
_CACHED_VECTORS = 4096
# One thread for all queries, so that on two cores the search keeps the other.
_ahead = ThreadPoolExecutor(1, "findfn-query")


@cache
def bundled_rerankers() -> list["Reranker"]:
    """Two that err differently. They are kept for the process, as are their threads and sessions."""
    return [Reranker(ModelFolder(path)) for path in files.BUNDLED_RERANKERS]


class Reranker(Embedder):
    """A bi-encoder that gives unit vectors. An input is a passage's ids."""

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        self._threads = ThreadPoolExecutor(_THREADS, "findfn-reranker")
        self._vector = lru_cache(_CACHED_VECTORS)(self._embed)

    @cached_property
    def passages(self) -> Passages:
        def lines(name: str) -> list[str]:
            return self.folder.read(name).decode().split("\n")

        has_list = self.folder.has(files.COMMON_WORDS)
        return Passages(lines(files.VOCABULARY), lines(files.COMMON_WORDS) if has_list else None)

    def read(self, unit: UnitText) -> bytes:
        head = unit.path, unit.container, unit.name, unit.summary
        return _packed(self.passages.unit(*head, unit.tokens))

    def embed_code(self, inputs: Sequence[bytes]) -> NDArray[np.float32]:
        vectors = list(self._threads.map(self._vector, inputs))
        return np.array(vectors, np.float32).reshape(-1, self.folder.dimension)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._vector(_packed(self.passages.query(text)))

    def expect(self, query: str) -> None:
        """Embed a query in the background, ahead of `embed_query`."""
        _ahead.submit(self.embed_query, query)

    def embed_units(
        self, units: Iterable[UnitWords], side_by_side: bool
    ) -> Iterator[NDArray[np.float32]]:
        """Side by side, the work starts at once and goes on in the background."""
        inputs = (_packed(self.passages.unit(*unit)) for unit in units)
        return self._threads.map(self._vector, inputs) if side_by_side else map(self._embed, inputs)

    def _embed(self, passage: bytes) -> NDArray[np.float32]:
        # One at a time: int8 scales are set by the whole batch, so company would change a vector.
        (vectors,) = self._session.run(None, {"ids": np.frombuffer(passage, np.int64)[None]})
        vector: NDArray[np.float32] = vectors[0]
        return vector

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.TEXT_GRAPH)


def _packed(ids: Sequence[int]) -> bytes:
    return np.array(ids, np.int64).tobytes()
