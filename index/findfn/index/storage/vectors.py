"""Vectors as they are stored: in int8, each under a hash of the encoder's input."""

import math
from typing import NamedTuple, Self

import numpy as np
import simsimd
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Keys = NDArray[np.int64]


class Vectors(NamedTuple):
    """`values` times `scale` is a unit vector, and that times `norm` is the model's vector."""

    key: Keys
    values: NDArray[np.int8]
    scale: Floats
    norm: Floats

    @classmethod
    def of(cls, keys: Keys, floats: Floats) -> Self:
        floats = np.nan_to_num(floats)
        values = quantise(floats)
        scales = 1 / np.linalg.norm(values, axis=1).clip(min=1)
        # Rounded, so that the norm of a unit vector is exactly 1.
        return cls(keys, values.astype(np.int8), scales, np.linalg.norm(floats, axis=1).round(4))

    @classmethod
    def none(cls, dimension: int) -> Self:
        return cls.of(np.empty(0, np.int64), np.empty((0, dimension), np.float32))

    def floats(self) -> Floats:
        floats: Floats = self.values * (self.scale * self.norm)[:, None]
        return floats

    def cosines(self, query: Floats) -> Floats:
        direction = quantise(query)
        if not len(self.values):
            return np.zeros(0, np.float32)
        # In whole numbers, so a vector scores the same in any company. Not with `out=`, for which
        # simsimd 6.5 loses a reference to None on each call, until Python 3.11 aborts.
        cosines = np.asarray(
            simsimd.cdist(direction.astype(np.int8)[None], self.values, "dot", out_dtype="float32")
        )
        cosines *= self.scale
        cosines /= max(1, math.sqrt(direction @ direction))
        return cosines.ravel()

    def similarities(self, query: Floats) -> Floats:
        """The model's own measure: dot products, which for most models are cosines."""
        scores = self.cosines(query)
        scores *= self.norm
        scores *= math.sqrt(query @ query)
        return scores


def quantise(vectors: Floats) -> Floats:
    """Whole numbers that fit in int8, in the direction of each vector."""
    peaks = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-9)
    values: Floats = np.rint(vectors * (127 / peaks))
    return values
