"""Run an exported CODEnn, GraphCodeBERT or baseline."""

import marshal
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.embedder import Embedder, UnitText
from findfn.encoder.folder import ModelError, ModelFolder
from findfn.encoder.graph_reader import GraphReader
from findfn.encoder.readers import (
    Ids,
    Reader,
    ReadFile,
    SubwordReader,
    WordReader,
    like_sized,
)
from findfn.encoder.runtime import open_session


class Layout(NamedTuple):
    reader: Callable[[ReadFile], Reader]
    query_graph: str = files.QUERY_GRAPH
    code_graph: str = files.CODE_GRAPH
    # Units in one run of the graph. Memory stays as high as the largest run left it.
    batch: int = 32


def _transformer(with_data_flow: bool) -> Layout:
    reader = partial(GraphReader, with_data_flow=with_data_flow)
    return Layout(reader, query_graph=files.TEXT_GRAPH, code_graph=files.TEXT_GRAPH, batch=2)


LAYOUTS = {
    "codenn": Layout(WordReader),
    **dict.fromkeys(("nbow", "cnn", "birnn", "selfatt"), Layout(SubwordReader)),
    "codebert": _transformer(with_data_flow=False),
    "graphcodebert": _transformer(with_data_flow=True),
}


class PublishedModel(Embedder):
    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder)
        if folder.architecture not in LAYOUTS:
            problem = f"this findfn cannot search with the architecture {folder.architecture!r}"
            raise ModelError(folder.path, problem)
        self._layout = LAYOUTS[folder.architecture]
        self._reader = self._layout.reader(lambda name: folder.read(name).decode())
        self._session = cache(partial(open_session, folder))

    def read(self, unit: UnitText) -> bytes:
        # Version 2 of the format depends on values alone, not on which objects are shared.
        return marshal.dumps(self._reader.code(unit), 2)

    def embed_code(self, inputs: Sequence[bytes]) -> NDArray[np.float32]:
        ids = list(map(marshal.loads, inputs))
        return self._run(self._layout.code_graph, self._reader.code_inputs, ids)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        ids = self._reader.query(text)
        return self._run(self._layout.query_graph, self._reader.query_inputs, [ids]).ravel()

    def _run(self, graph: str, names: Sequence[str], inputs: Sequence[Ids]) -> NDArray[np.float32]:
        vectors = np.empty((len(inputs), self.folder.dimension), np.float32)
        for rows in like_sized(inputs, self._layout.batch):
            arrays = self._reader.arrays([inputs[row] for row in rows])
            vectors[rows] = self._session(graph).run(None, dict(zip(names, arrays, strict=True)))[0]
        return vectors
