"""Order pairs so that a batch holds hard negatives, which cost nothing extra to embed."""

from collections.abc import Sequence

import numpy as np
import torch

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.training.data.pairs import Pair

_NEIGHBOURS = 40
_ROWS_AT_ONCE = 2048


def alike_together(pairs: Sequence[Pair]) -> list[Pair]:
    """A walk in which each pair's unit is the one left that best fits the description before it."""
    if not pairs:
        return []
    encoder = Encoder(ModelFolder())
    units = torch.from_numpy(encoder.embed_code([encoder.read(pair.unit) for pair in pairs]))
    asked = torch.from_numpy(np.array([encoder.embed_query(pair.description) for pair in pairs]))
    nearest = [
        row
        for some in torch.split(asked, _ROWS_AT_ONCE)
        for row in (some @ units.T).topk(min(_NEIGHBOURS, len(pairs))).indices.tolist()
    ]
    order: dict[int, None] = {}
    for start in range(len(pairs)):
        at = None if start in order else start
        while at is not None:
            order[at] = None
            at = next((each for each in nearest[at] if each not in order), None)
    return [pairs[at] for at in order]
