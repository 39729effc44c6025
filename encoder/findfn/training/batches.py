"""Pairs as tensors, and the order in which training sees them."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from findfn.encoder.tokenizer import PADDING, Tokenizer, pad
from findfn.training.corpus import Project
from findfn.training.pairs import Pair

_GROUPS_PER_BATCH = 4
# Questions are few, and the most like what users type.
_QUESTION_REPEATS = 4


class Batch(NamedTuple):
    query: Tensor
    name: Tensor
    context: Tensor
    api: Tensor
    tokens: Tensor
    summary: Tensor

    @classmethod
    def of(cls, pairs: Sequence[Pair], tokenizer: Tokenizer) -> Self:
        queries = [tokenizer.query(pair.description) for pair in pairs]
        inputs = [
            tokenizer.code(p.path, p.container, p.name, p.api, p.tokens, p.summary) for p in pairs
        ]
        aspects = zip(*inputs, strict=True)
        return cls(*(torch.from_numpy(pad(rows)) for rows in (queries, *aspects)))

    @property
    def code(self) -> tuple[Tensor, ...]:
        return self[1:]

    def take(self, rows: Sequence[int]) -> Self:
        index = torch.tensor(rows)
        return type(self)(*(column[index] for column in self))

    def to(self, device: torch.device) -> Self:
        return type(self)(*(column.to(device) for column in self))

    def hiding_names(self, share: float) -> Self:
        """Makes the model learn from bodies too, as many real names say little."""
        hidden = torch.rand(len(self.name), 1) < share
        return self._replace(name=self.name.masked_fill(hidden, PADDING))


def row_groups(projects: Sequence[Project]) -> list[list[int]]:
    """The row numbers of each kind of pair in each project, with projects laid end to end."""
    groups: dict[tuple[str, str], list[int]] = {}
    labels = ((project.name, pair.kind) for project in projects for pair in project.pairs)
    for row, label in enumerate(labels):
        groups.setdefault(label, []).append(row)
    return [
        rows
        for (_, kind), rows in groups.items()
        for _ in range(_QUESTION_REPEATS if kind == "question" else 1)
    ]


def epoch_batches(
    groups: list[list[int]], batch_size: int, chance: random.Random
) -> list[list[int]]:
    """A batch draws on only a few groups, so that its negatives are as close as a real search's."""
    chunks = []
    chunk_size = max(1, batch_size // _GROUPS_PER_BATCH)
    for group in groups:
        rows = chance.sample(group, len(group))
        chunks += [rows[at : at + chunk_size] for at in range(0, len(rows), chunk_size)]
    chance.shuffle(chunks)
    return [
        [row for chunk in chunks[at : at + _GROUPS_PER_BATCH] for row in chunk]
        for at in range(0, len(chunks), _GROUPS_PER_BATCH)
    ]
