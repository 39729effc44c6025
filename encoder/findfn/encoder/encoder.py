"""Run the exported CoNN and DeNN."""

import io
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.folder import ModelFolder
from findfn.encoder.runtime import open_session
from findfn.encoder.tokenizer import CodeInput, Tokenizer, pad
from findfn.parsing.method import Method

_BATCH = 32


class Encoder:
    """Both networks give unit vectors, so a dot product is a cosine."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.tokenizer = Tokenizer(folder.read(files.VOCABULARY).decode().split())
        # Both graphs take the table as an input, so that the folder holds it once.
        self.table: NDArray[np.int8] = np.load(io.BytesIO(folder.read(files.TABLE)))

    def input_of(self, path: str, method: Method) -> CodeInput:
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
        vectors = np.empty((len(methods), self.folder.dimension), np.float32)
        # Methods of like size share a batch, which keeps padding small.
        order = sorted(
            range(len(methods)), key=lambda i: len(methods[i].tokens) + len(methods[i].api)
        )
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            aspects = map(pad, zip(*(methods[row] for row in rows), strict=True))
            inputs = {"table": self.table, **dict(zip(CodeInput._fields, aspects, strict=True))}
            vectors[rows] = self._code_session.run(None, inputs)[0]
        return vectors

    @cached_property
    def _code_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.CODE_GRAPH)

    @cached_property
    def _query_session(self) -> onnxruntime.InferenceSession:
        return open_session(self.folder, files.QUERY_GRAPH)
