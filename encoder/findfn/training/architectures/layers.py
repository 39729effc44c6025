"""Layers that several architectures share. Padding never affects their results."""

import torch
from torch import Tensor, nn
from torch.nn import functional

DROPOUT = 0.1


def both_ways(forwards: nn.LSTM, backwards: nn.LSTM, inputs: Tensor, present: Tensor) -> Tensor:
    """Both LSTMs' states at each step. Each row is reversed within its own length."""
    steps = torch.ones_like(present, dtype=torch.int64).cumsum(1)
    mirror = (present.long().sum(1, keepdim=True) - steps).clamp(min=0)
    reversed_states = backwards(inputs.gather(1, mirror.expand_as(inputs)))[0]
    backward_states = reversed_states.gather(1, mirror.expand_as(reversed_states))
    return torch.cat([forwards(inputs)[0], backward_states], 2) * present


class BiLstm(nn.Module):
    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, units, batch_first=True)
        self.backwards = nn.LSTM(width, units, batch_first=True)

    def forward(self, inputs: Tensor, present: Tensor) -> Tensor:
        return both_ways(self.forwards, self.backwards, inputs, present)


class TransformerLayer(nn.Module):
    """BERT's layer. torch's own traces to a graph of one fixed length."""

    def __init__(self, width: int, heads: int, hidden: int, epsilon: float = 1e-12) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.mix_norm, self.last_norm = (nn.LayerNorm(width, epsilon) for _ in range(2))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, penalty: Tensor) -> Tensor:
        """`penalty` is added to the attention scores."""
        return self.attend(states, states, penalty)

    def attend(self, states: Tensor, seen: Tensor, penalty: Tensor) -> Tensor:
        """The next `states`, which may be only some of those that are `seen`."""
        query, key, value = (
            part(source).reshape(*source.shape[:2], self.heads, self.head_width).transpose(1, 2)
            for part, source in ((self.query, states), (self.key, seen), (self.value, seen))
        )
        # On a CPU, the gradient of torch's fused attention costs more than all the rest.
        scores = (query * self.head_width**-0.5) @ key.transpose(2, 3)
        mixed = (scores + penalty.to(scores.dtype)).softmax(3) @ value
        states = self.mix_norm(states + self.dropout(self.mix(mixed.transpose(1, 2).flatten(2))))
        change = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.last_norm(states + self.dropout(change))
        return result


def attention_penalty(sees: Tensor) -> Tensor:
    """From whether each position sees each other one, for all heads."""
    return (sees.float().unsqueeze(1) - 1) * 1e4
