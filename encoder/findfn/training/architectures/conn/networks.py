"""The CoNN and the DeNN, over one embedding table.

Each aspect is an attention-weighted mean of word vectors. Bidirectional LSTMs over the name, the
API sequence and the query add what a mean cannot see: the order of the words.
"""

from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional

from findfn.encoder.tokenizer import LSTM_STEPS, PADDING
from findfn.training.architectures.layers import both_ways

_LSTM_UNITS = 64
_SUMMARY_WEIGHT = 0.5
_GATED = ("name", "context", "api", "tokens")


class Table(Protocol):
    """Word vectors. Training holds them as floats, and an exported graph as int8."""

    def rows(self, ids: Tensor) -> Tensor: ...

    def weighted_sum(self, ids: Tensor, weights: Tensor) -> Tensor: ...


class FloatTable(nn.Module):
    def __init__(self, size: int, dimension: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(size, dimension) / dimension**0.5)

    def rows(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight)

    def weighted_sum(self, ids: Tensor, weights: Tensor) -> Tensor:
        present = ids != PADDING
        lengths = present.sum(1)
        return functional.embedding_bag(
            ids[present],
            self.weight,
            lengths.cumsum(0) - lengths,
            mode="sum",
            per_sample_weights=weights[present],
        )


class Attention(nn.Module):
    """Each word's share of its aspect's mean."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(size))

    def forward(self, ids: Tensor) -> Tensor:
        weights = self.logits[ids].exp() * (ids != PADDING)
        return weights / (weights.sum(1, keepdim=True) + 1e-6)


class SequenceReader(nn.Module):
    """A bidirectional LSTM, max-pooled, as a correction to an aspect's mean."""

    def __init__(self, dimension: int, steps: int) -> None:
        super().__init__()
        self.steps = steps
        self.narrow = nn.Linear(dimension, _LSTM_UNITS)
        self.forwards = nn.LSTM(_LSTM_UNITS, _LSTM_UNITS, batch_first=True)
        self.backwards = nn.LSTM(_LSTM_UNITS, _LSTM_UNITS, batch_first=True)
        self.widen = nn.Linear(2 * _LSTM_UNITS, dimension, bias=False)
        # For each word: how much more it matters here, and its role, such as source or target.
        self.emphasis = nn.Linear(2 * _LSTM_UNITS, 1, bias=False)
        self.role = nn.Linear(2 * _LSTM_UNITS, 1, bias=False)
        nn.init.zeros_(self.widen.weight)
        nn.init.zeros_(self.emphasis.weight)

    def forward(
        self, table: Table, ids: Tensor, weights: Tensor, is_padded: bool
    ) -> tuple[Tensor, Tensor]:
        """The correction, and the words summed by role."""
        ids, weights = ids[:, : self.steps], weights[:, : self.steps].unsqueeze(2)
        words = table.rows(ids)
        inputs = self.narrow(words)
        if is_padded:
            present = (ids != PADDING).unsqueeze(2)
            states = both_ways(self.forwards, self.backwards, inputs, present)
            pooled = (states + 1 * present).amax(1) - 1 * present[:, 0]
        else:
            backward_states = self.backwards(inputs.flip(1))[0].flip(1)
            states = torch.cat([self.forwards(inputs)[0], backward_states], 2)
            pooled = states.amax(1)
        shares = torch.cat([self.emphasis(states).tanh(), self.role(states)], 2) * weights
        sums = shares.transpose(1, 2) @ words
        return self.widen(pooled.tanh()) + sums[:, 0], sums[:, 1]


class Networks(nn.Module):
    def __init__(self, size: int, dimension: int) -> None:
        super().__init__()
        self.table = FloatTable(size, dimension)
        aspects = (*_GATED, "query")
        self.attention = nn.ModuleDict({aspect: Attention(size) for aspect in aspects})
        self.gates = nn.Parameter(torch.tensor([0.0, -0.7, -0.7, 0.3]))
        self.readers = nn.ModuleDict(
            {aspect: SequenceReader(dimension, steps) for aspect, steps in LSTM_STEPS.items()}
        )
        # A shuffle of the dimensions sets a word in a role apart from the word itself.
        self.role_order = nn.Buffer(torch.randperm(dimension))
        self.reads_order = True

    def query(self, table: Table, ids: Tensor) -> Tensor:
        """The DeNN."""
        weights = self.attention["query"](ids)
        return _unit(table.weighted_sum(ids, weights) + self._order("query", table, ids, weights))

    def code(
        self,
        table: Table,
        name: Tensor,
        context: Tensor,
        api: Tensor,
        tokens: Tensor,
        summary: Tensor,
    ) -> Tensor:
        """The CoNN. The method's own doc sentence is read as a query is, and blended in."""
        aspects = {"name": name, "context": context, "api": api, "tokens": tokens}
        weights = {aspect: self._weights(aspect, ids) for aspect, ids in aspects.items()}
        means = table.weighted_sum(
            torch.cat([*aspects.values()], 1), torch.cat([*weights.values()], 1)
        )
        name_order = self._order("name", table, name, weights["name"])
        code = _unit(means + name_order + self._order("api", table, api, weights["api"]))
        return _unit(code + self.aspect("summary", table, summary))

    def aspect(self, aspect: str, table: Table, ids: Tensor) -> Tensor:
        """One of the terms that `code` adds up. The steps that an LSTM reads hold no padding."""
        if aspect == "summary":
            return _SUMMARY_WEIGHT * _unit(table.weighted_sum(ids, self.attention["query"](ids)))
        weights = self._weights(aspect, ids)
        mean = table.weighted_sum(ids, weights)
        if aspect not in self.readers:
            return mean
        return mean + self._order(aspect, table, ids, weights, is_padded=False)

    def _weights(self, aspect: str, ids: Tensor) -> Tensor:
        weights: Tensor = self.attention[aspect](ids) * self.gates[_GATED.index(aspect)].exp()
        return weights

    def _order(
        self, aspect: str, table: Table, ids: Tensor, weights: Tensor, is_padded: bool = True
    ) -> Tensor:
        if not self.reads_order:
            return torch.zeros(())
        correction, by_role = self.readers[aspect](table, ids, weights, is_padded)
        # Ten times as fast in onnxruntime as indexing the columns.
        result: Tensor = correction + by_role.gather(1, self.role_order.expand_as(by_role))
        return result


def _unit(vectors: Tensor) -> Tensor:
    return vectors * ((vectors * vectors).sum(1, keepdim=True) + 1e-12).rsqrt()
