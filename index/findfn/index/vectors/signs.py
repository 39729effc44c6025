"""Each vector as the signs of its numbers: an eighth of its size, and far quicker to compare.

On Linux's 1.25 million units, the nearest 0.4% by signs hold over 99% of the true best ten.
"""

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.vectors import Floats

# A row for each 64 dimensions, and a column for each vector.
Signs = NDArray[np.uint64]
# The signs of a query's smaller numbers add more noise than they tell.
_COMPARED_SHARE = 0.5


def signs_of(values: NDArray[np.int8]) -> Signs:
    return _packed(values > 0)


class QuerySigns:
    def __init__(self, vector: Floats) -> None:
        sizes = np.abs(vector)
        is_compared = sizes >= np.sort(sizes)[-round(_COMPARED_SHARE * len(sizes))]
        self._signs, self._compared = np.hsplit(_packed(np.array([vector > 0, is_compared])), 2)

    def distances(self, signs: Signs) -> NDArray[np.uint16]:
        """Hamming distances."""
        differing = signs ^ self._signs
        differing &= self._compared
        distances: NDArray[np.uint16] = np.bitwise_count(differing).sum(0, np.uint16)
        return distances


def _packed(bits: NDArray[np.bool_]) -> Signs:
    packed = np.packbits(bits, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64).T.copy()
