"""Run an exported CODEnn, GraphCodeBERT or baseline."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.folder import ModelError, ModelFolder
from findfn.encoder.graph_reader import GraphReader
from findfn.encoder.readers import (
    Ids,
    MethodText,
    Reader,
    ReadFile,
    SubwordReader,
    WordReader,
    like_sized,
)
from findfn.encoder.runtime import open_session
from findfn.parsing.snippets.snippet import sources_of
from findfn.parsing.unit import Unit


class Layout(NamedTuple):
    reader: Callable[[ReadFile], Reader]
    query_graph: str = files.QUERY_GRAPH
    code_graph: str = files.CODE_GRAPH
    # Methods in one run of the graph. Memory stays as high as the largest run left it.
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


class PublishedModel:
    """Vectors are compared by dot product. A model that means cosines gives unit vectors."""

    def __init__(self, folder: ModelFolder) -> None:
        if folder.architecture not in LAYOUTS:
            problem = f"this findfn cannot search with the architecture {folder.architecture!r}"
            raise ModelError(folder.path, problem)
        self._layout = LAYOUTS[folder.architecture]
        self.dimension = folder.dimension
        self.reader = self._layout.reader(lambda name: folder.read(name).decode())
        self._session = cache(partial(open_session, folder))

    def inputs(self, path: str, text: str, methods: Sequence[Unit]) -> list[Ids]:
        """For each method of a file, ids that do not depend on where it stands."""
        return [
            self.reader.code(
                MethodText(m.language, path, m.container, m.name, m.summary, m.api, m.tokens, code)
            )
            for m, code in zip(methods, sources_of(text, methods), strict=True)
        ]

    def embed_code(self, inputs: Sequence[Ids]) -> NDArray[np.float32]:
        return self._run(self._layout.code_graph, self.reader.code_inputs, inputs)

    def embed_text(self, query: str) -> NDArray[np.float32]:
        ids = self.reader.query(query)
        return self._run(self._layout.query_graph, self.reader.query_inputs, [ids]).ravel()

    def _run(self, graph: str, names: Sequence[str], inputs: Sequence[Ids]) -> NDArray[np.float32]:
        vectors = np.empty((len(inputs), self.dimension), np.float32)
        for rows in like_sized(inputs, self._layout.batch):
            arrays = self.reader.arrays([inputs[row] for row in rows])
            vectors[rows] = self._session(graph).run(None, dict(zip(names, arrays, strict=True)))[0]
        return vectors
