"""The order in which training sees pairs."""

import numpy as np
from numpy.typing import NDArray

from findfn.training.data.dataset import Pairs

_GROUPS_PER_BATCH = 4
# Questions are few, and the most like what users type.
_QUESTION_REPEATS = 4


def epoch_batches(
    pairs: Pairs, batch_size: int, has_close_negatives: bool, chance: np.random.Generator
) -> list[NDArray[np.intp]]:
    """With close negatives a batch draws on only a few groups, as a real search does."""
    if has_close_negatives:
        chunks = [
            chunk
            for kind, rows in pairs.groups()
            for _ in range(_QUESTION_REPEATS if kind == "question" else 1)
            for chunk in _cut(chance.permutation(rows), batch_size // _GROUPS_PER_BATCH)
        ]
        order = np.concatenate([chunks[at] for at in chance.permutation(len(chunks))])
    else:
        order = chance.permutation(len(pairs))
    # Equal batches, since a last one of a single pair would have no negative.
    return np.array_split(order, -(-len(order) // batch_size))


def _cut(rows: NDArray[np.intp], size: int) -> list[NDArray[np.intp]]:
    return np.split(rows, range(size, len(rows), size))
