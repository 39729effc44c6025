"""A change of coordinates that makes a large graph smaller, and easier for a query to cross.

It keeps the directions in which the vectors vary most, centres them, and evens out their spread.
A query gets the inverse stretch, so dot products keep their order but for the directions dropped.
"""

from typing import NamedTuple, Self

import numpy as np

from findfn.index.storage.vectors import Floats

# hnswlib holds floats, which take four times the segments' memory.
_KEPT_SHARE = 5 / 8
_EVENING = 0.2


class Projection(NamedTuple):
    centre: Floats
    stretch: Floats
    axes: Floats

    @classmethod
    def fit(cls, sample: Floats) -> Self:
        variances, axes = np.linalg.eigh(np.cov(sample.T))
        kept = slice(-round(_KEPT_SHARE * len(axes)), None)
        stretch = variances[kept].clip(min=1e-6 * variances[-1] + 1e-12) ** -_EVENING
        rows = sample.mean(0) @ axes[:, kept], stretch, axes[:, kept]
        return cls(*(each.astype(np.float32) for each in rows))

    def units(self, vectors: Floats) -> Floats:
        return (vectors @ self.axes - self.centre) * self.stretch

    def query(self, vector: Floats) -> Floats:
        return vector @ self.axes / self.stretch
