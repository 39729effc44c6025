"""The learned ranker: a small network from a candidate's evidence to its score."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Named columns, each with a number for every candidate.
Evidence = dict[str, NDArray[Any]]


class Scorer:
    """One hidden layer, and a skip connection.

    In the weights, each column of evidence has a row: its mean, its standard deviation, its direct
    weight, and a weight for each hidden neuron.
    """

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._names = list(weights["evidence"])
        rows = np.array(list(weights["evidence"].values()), np.float32)
        self._mean, self._spread, self._direct, self._hidden = *rows.T[:3], rows[:, 3:]
        self._biases, self._outputs = np.array([weights["biases"], weights["outputs"]], np.float32)
        self._bias = np.float32(weights["bias"])

    def __call__(self, evidence: Evidence) -> NDArray[np.float32]:
        """Log-odds."""
        columns = np.array([evidence[name] for name in self._names], np.float32).T
        inputs = (columns - self._mean) / self._spread
        hidden = np.tanh(inputs @ self._hidden + self._biases)
        scores: NDArray[np.float32] = inputs @ self._direct + hidden @ self._outputs + self._bias
        return scores


def with_gaps(columns: Evidence, *names: str) -> Evidence:
    gaps = {f"{name} behind the best": columns[name].max() - columns[name] for name in names}
    return columns | gaps


def flattened(groups: Mapping[str, Evidence]) -> Evidence:
    """Each column is named `group: name`, as in the weights."""
    return {f"{group}: {name}": own[name] for group, own in groups.items() for name in own}


def log_shares(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    shares: NDArray[np.float32] = scores - np.logaddexp.reduce(scores)
    return shares


def chance(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """Never quite 0 or 1."""
    chances: NDArray[np.float32] = 1 / (1 + np.exp(-log_odds.clip(-12, 12)))
    return chances
