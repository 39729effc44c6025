"""A CoNN that starts from a model folder, to learn the words of one code base."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import torch

from findfn.encoder.folder import BUNDLED, VOCABULARY, ModelError, ModelFolder
from findfn.training.architectures.conn.architecture import Conn
from findfn.training.architectures.conn.graphs import read_graphs
from findfn.training.data.dataset import Pairs
from findfn.training.recipe import Recipe

_SHAPE = "shape.json"
_ATTENTION_RATE_FACTOR = 5


class TunedConn(Conn):
    defaults = MappingProxyType(
        {"batch_size": 256, "epochs": 4, "learning_rate": 2e-3, "start_from": ""}
    )
    description = "A findfn CoNN and DeNN, with word vectors fine-tuned on more code."

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        super().__init__(replace(recipe, **json.loads(files[_SHAPE])), files)

    @classmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        folder = _start(recipe)
        shape = {"dimension": folder.dimension}
        return {VOCABULARY: folder.read(VOCABULARY).decode(), _SHAPE: json.dumps(shape)}

    def initialise(self, pairs: Pairs) -> None:
        read_graphs(_start(self.recipe), self.networks)

    def schedule(self, optimiser: torch.optim.Optimizer, progress: float) -> None:
        # One code base has too few examples of word order to improve the LSTMs.
        self.networks.readers.requires_grad_(False)
        table, attention, _ = optimiser.param_groups
        table["lr"] = self.recipe.learning_rate * (1 - progress)
        attention["lr"] = _ATTENTION_RATE_FACTOR * table["lr"]


def _start(recipe: Recipe) -> ModelFolder:
    folder = ModelFolder(Path(recipe.start_from or BUNDLED))
    if folder.architecture != "conn":
        raise ModelError(folder.path, f"only a conn can be fine-tuned, not a {folder.architecture}")
    return folder
