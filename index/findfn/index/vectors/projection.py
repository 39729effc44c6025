"""A change of coordinates that makes a large graph smaller, and easier for a query to cross.

It keeps the directions in which the vectors vary most, centres them, and evens out their spread.
A query gets the inverse stretch, so dot products keep their order but for the directions dropped.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# hnswlib holds floats, which take four times the catalog's memory.
_KEPT_SHARE = 5 / 8
_EVENING = 0.2


class Frame(NamedTuple):
    centre: Floats
    stretch: Floats
    axes: Floats

    @classmethod
    def fit(cls, sample: Floats) -> Self:
        variances, axes = np.linalg.eigh(np.cov(sample.T))
        kept = slice(-round(_KEPT_SHARE * len(axes)), None)
        stretch = variances[kept].clip(min=1e-6 * variances[-1] + 1e-12) ** -_EVENING
        rows = [sample.mean(0) @ axes[:, kept], stretch, axes[:, kept]]
        return cls.from_bytes(np.vstack(rows, dtype=np.float32).tobytes(), len(axes))

    @classmethod
    def from_bytes(cls, data: bytes, dimension: int) -> Self:
        rows = np.frombuffer(data, np.float32).reshape(dimension + 2, -1)
        return cls(rows[0], rows[1], rows[2:])

    def to_bytes(self) -> bytes:
        return np.vstack(self).tobytes()

    def methods(self, vectors: Floats) -> Floats:
        return (vectors @ self.axes - self.centre) * self.stretch

    def query(self, vector: Floats) -> Floats:
        return vector @ self.axes / self.stretch
