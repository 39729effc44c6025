"""The learned ranker: a small network from a candidate's evidence to its score."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Scorer:
    """Each piece of evidence has a row: its mean, its spread, its own weight, and one for each hidden unit."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._names = list(weights["evidence"])
        rows = np.array(list(weights["evidence"].values()), np.float32)
        self._mean, self._spread, self._direct, self._hidden = *rows.T[:3], rows[:, 3:]
        self._biases, self._outputs = np.array([weights["biases"], weights["outputs"]], np.float32)

    def __call__(self, evidence: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        """Log-odds among the candidates of one query."""
        columns = np.array([evidence[name] for name in self._names], np.float32).T
        inputs = (columns - self._mean) / self._spread
        units = np.tanh(inputs @ self._hidden + self._biases)
        scores: NDArray[np.float32] = inputs @ self._direct + units @ self._outputs
        return scores
