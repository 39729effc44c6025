"""Pairs as tensors, and the order in which training sees them."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from findfn.encoder.tokenizer import PADDING, Tokenizer, pad
from findfn.training.corpus import Pair

_PROJECTS_PER_BATCH = 4


class Batch(NamedTuple):
    query: Tensor
    name: Tensor
    context: Tensor
    api: Tensor
    tokens: Tensor

    @classmethod
    def of(cls, pairs: Sequence[Pair], tokenizer: Tokenizer) -> Self:
        queries = [tokenizer.query(pair.description) for pair in pairs]
        inputs = [tokenizer.code(p.path, p.container, p.name, p.api, p.tokens, "") for p in pairs]
        *aspects, _summaries = zip(*inputs, strict=True)
        return cls(*(torch.from_numpy(pad(rows)) for rows in (queries, *aspects)))

    @property
    def code(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        return self.name, self.context, self.api, self.tokens

    def take(self, rows: Sequence[int]) -> Self:
        index = torch.tensor(rows)
        return type(self)(*(column[index] for column in self))

    def to(self, device: torch.device) -> Self:
        return type(self)(*(column.to(device) for column in self))

    def hiding_names(self, share: float) -> Self:
        """Makes the model learn from bodies too, as many real names say little."""
        hidden = torch.rand(len(self.name), 1) < share
        return self._replace(name=self.name.masked_fill(hidden, PADDING))


def epoch_batches(sizes: Sequence[int], batch_size: int, chance: random.Random) -> list[list[int]]:
    """Row numbers for one pass over projects of these sizes, laid end to end.

    A batch draws on only a few projects, so that its negatives are as close as a real search's.
    """
    chunks, start = [], 0
    chunk_size = max(1, batch_size // _PROJECTS_PER_BATCH)
    for size in sizes:
        rows = chance.sample(range(start, start + size), size)
        chunks += [rows[at : at + chunk_size] for at in range(0, size, chunk_size)]
        start += size
    chance.shuffle(chunks)
    return [
        [row for chunk in chunks[at : at + _PROJECTS_PER_BATCH] for row in chunk]
        for at in range(0, len(chunks), _PROJECTS_PER_BATCH)
    ]
