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

    def __call__(self, evidence: Evidence) -> NDArray[np.float32]:
        """Log-odds among the candidates of one query."""
        columns = np.array([evidence[name] for name in self._names], np.float32).T
        inputs = (columns - self._mean) / self._spread
        hidden = np.tanh(inputs @ self._hidden + self._biases)
        scores: NDArray[np.float32] = inputs @ self._direct + hidden @ self._outputs
        return scores
