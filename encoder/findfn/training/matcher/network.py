"""Late interaction between a query's words, read in their context, and a unit's bags of words.

A unit has no encoder, so there is nothing to store for it or to work out ahead of a query.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from findfn.encoder.matcher import FIELDS, MATCHED
from findfn.training.architectures.layers import both_ways

_LSTM_UNITS = 64
_HIDDEN = 16
# Of the soft maximum over a field's words.
_SHARPNESS = 8


class MatcherNetwork(nn.Module):
    def __init__(self, dimension: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(dimension, _LSTM_UNITS, batch_first=True)
        self.backwards = nn.LSTM(dimension, _LSTM_UNITS, batch_first=True)
        # Each gives a query word a weight, and moves its vector towards the words of code.
        self.by_word = nn.Linear(dimension, 1 + dimension)
        self.by_context = nn.Linear(2 * _LSTM_UNITS, 1 + dimension)
        self.salience = nn.Linear(dimension, 1)
        for layer in (self.by_word, self.by_context, self.salience):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        self.recall = nn.Sequential(
            nn.Linear(2 * FIELDS, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1)
        )
        self.precision = nn.Linear(2 * FIELDS, 1)

    def forward(
        self, query: Tensor, roles: Tensor, words: Tensor, bags: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs and the outputs are those of `Matcher`, for a batch of queries."""
        vectors, weights = self._query_words(query, roles)
        # A row for each word of any query, with 1 in the column of its query.
        numbers = torch.arange(roles.shape[0], device=roles.device)
        owners = (numbers[:, None].expand_as(roles)[roles == MATCHED][:, None] == numbers).float()
        closeness = (_SHARPNESS * words @ vectors.T + 2 * self.salience(words)).exp()
        asked_for = (closeness @ owners).log() / _SHARPNESS
        sums = bags @ torch.cat([torch.ones_like(words[:, :1]), closeness, asked_for], 1)
        # Each of these has a row for each unit, and a last axis for its fields.
        sums = sums.reshape(-1, FIELDS, sums.shape[1]).transpose(1, 2)
        counts = sums[:, :1].detach()
        matches = sums[:, 1 : 1 + vectors.shape[0]].log1p() / _SHARPNESS
        shares = sums[:, 1 + vectors.shape[0] :] / counts.clamp(min=1)
        sizes = counts.log1p() / 4

        anywhere = (_SHARPNESS * matches).logsumexp(2) / _SHARPNESS
        by_word = self.recall(torch.cat([matches, sizes.expand_as(matches)], 2))[:, :, 0]
        # A word that all the units match sets none of them apart.
        by_word = 6 * (by_word + anywhere)
        by_word = functional.softplus(1 + by_word.softmax(0).mul(by_word.shape[0]).add(1e-9).log())
        recall = (by_word * weights) @ owners / owners.sum(0) ** 0.3
        precision = self.precision(torch.cat([8 * shares, sizes.expand_as(shares)], 2))[:, :, 0]
        return (recall + precision).T, anywhere, weights

    def _query_words(self, query: Tensor, roles: Tensor) -> tuple[Tensor, Tensor]:
        states = both_ways(self.forwards, self.backwards, 4 * query, (roles > 0).unsqueeze(2))
        vectors = query[roles == MATCHED]
        own, context = self.by_word(vectors), self.by_context(states[roles == MATCHED])
        moved = functional.normalize(vectors + own[:, 1:] + context[:, 1:] / 5, dim=1)
        return moved, functional.softplus(3 * own[:, 0] + context[:, 0])
