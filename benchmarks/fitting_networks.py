"""Fit the small networks that `Scorer` and `Guesser` run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from findfn.index.search.scoring.guesser import BROAD
from findfn.index.search.scoring.scorer import Evidence

BATCH = 128
GUESSER_DECAY = 0.0003
NEVER = -1e4

# Some candidates' evidence, and which of them are right.
Example = tuple[Evidence, np.ndarray]


def one_of(scores: Tensor, right: Tensor) -> Tensor:
    """Any right candidate should come first."""
    return -scores.log_softmax(1).masked_fill(~right, NEVER).logsumexp(1).mean()


def all_of(scores: Tensor, right: Tensor) -> Tensor:
    """Every right candidate should come early."""
    return -((scores.log_softmax(1) * right).sum(1) / right.sum(1)).mean()


def whether(scores: Tensor, right: Tensor) -> Tensor:
    """Each score should be the log-odds that its candidate is right. The first matters most."""
    losses = functional.binary_cross_entropy_with_logits(scores, right.float(), reduction="none")
    return (losses / torch.arange(1, scores.shape[1] + 1)).sum(1).mean()


class Fit(NamedTuple):
    loss: Callable[[Tensor, Tensor], Tensor]
    # With more, the networks are nearer linear, and weigh evidence alike for every style of query.
    decay: float = 0.005
    networks: int = 3
    units: int = 24
    steps: int = 400

    def __call__(self, examples: Sequence[Example]) -> dict:
        """The mean of a few networks, written as one."""
        if self.loss is not whether:
            examples = [(evidence, right) for evidence, right in examples if right.any()]
        tables = [np.array(list(evidence.values()), np.float32).T for evidence, _ in examples]
        every = np.concatenate(tables)
        mean, spread = every.mean(0), every.std(0) + 1e-3
        inputs = padded((table - mean) / spread for table in tables)
        right = padded(right for _, right in examples)
        present = padded(np.ones(len(table), bool) for table in tables)
        networks = (self.network(inputs, right, present, seed) for seed in range(self.networks))
        direct, hidden, biases, outputs, bias = zip(*networks, strict=True)
        rows = np.column_stack([mean, spread, np.mean(direct, 0), *hidden])
        return {
            "evidence": dict(zip(examples[0][0], rounded(rows), strict=True)),
            "biases": rounded(np.concatenate(biases)),
            "outputs": rounded(np.concatenate(outputs) / self.networks),
            "bias": rounded(np.mean(bias)),
        }

    def network(
        self, inputs: Tensor, right: Tensor, present: Tensor, seed: int
    ) -> list[np.ndarray]:
        torch.manual_seed(seed)
        size, units = inputs.shape[2], self.units
        starts = torch.zeros(size), torch.randn(size, units) / size, torch.randn(units) / 4
        starts += torch.randn(units) / 8, torch.zeros(())
        weights = direct, hidden, biases, outputs, bias = [each.requires_grad_() for each in starts]
        optimiser = torch.optim.Adam(weights)
        for step in range(self.steps):
            optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / self.steps)
            rows = torch.randint(len(inputs), (BATCH,))
            batch = inputs[rows]
            # Each query loses a few columns, so that no one piece of evidence is leaned on.
            kept = functional.dropout(torch.ones(len(rows), 1, size), 0.1)
            scores = batch @ direct + ((batch * kept) @ hidden + biases).tanh() @ outputs + bias
            loss = self.loss(scores.masked_fill(~present[rows], NEVER), right[rows])
            optimiser.zero_grad()
            (loss + self.decay * sum(weight.square().sum() for weight in weights[:-1])).backward()
            optimiser.step()
        return [weight.detach().numpy() for weight in weights]


def fit_guesser(examples: Sequence[tuple[np.ndarray, int]]) -> list:
    """From a query's vector to its class."""
    vectors, classes = zip(*examples, strict=True)
    inputs = functional.pad(torch.from_numpy(np.array(vectors)), (0, 1), value=1)
    weights = torch.zeros(inputs.shape[1], BROAD + 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60)

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = functional.cross_entropy(inputs @ weights, torch.tensor(classes))
        value = value + GUESSER_DECAY * weights[:-1].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return rounded(weights.detach().numpy().T)


def padded(arrays) -> Tensor:
    return pad_sequence(list(map(torch.from_numpy, arrays)), batch_first=True)


def rounded(array: np.ndarray) -> list:
    return array.astype(float).round(4).tolist()
