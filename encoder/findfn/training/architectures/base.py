"""What the trainer and the exporter ask of an architecture."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from findfn.encoder.embedder import UnitText
from findfn.encoder.published import LAYOUTS
from findfn.encoder.readers import Ids, Reader, like_sized
from findfn.training.data.dataset import Pairs
from findfn.training.data.pairs import Pair
from findfn.training.graphs import write_graph
from findfn.training.machine import low_precision
from findfn.training.recipe import Recipe

# The ids of a description, and of its unit.
Example = tuple[Ids, Ids]

# About how many queries are as long as one method.
_QUERIES_PER_METHOD = 4


class Architecture(nn.Module, ABC):
    # The options that it takes, with their values.
    defaults: ClassVar[Mapping[str, Any]]
    # For the model card.
    description: ClassVar[str]
    # Whether a batch draws on only a few projects, or on the whole corpus.
    has_close_negatives: ClassVar[bool] = False
    # Whether to export the epoch that scored best on held-out pairs, or the last.
    keeps_best_epoch: ClassVar[bool] = True
    max_gradient_norm: ClassVar[float | None] = None
    # On a CPU, this many units of like length run together, since padding costs as much as text.
    rows_together: ClassVar[int] = 65_536
    trains_in_bfloat16: ClassVar[bool] = True

    dimension: int
    query_network: Callable[..., Tensor]
    code_network: Callable[..., Tensor]

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        """`files` is what `prepare` gave."""
        super().__init__()
        self.recipe, self.files, self.dimension = recipe, files, recipe.dimension
        self.reader = self._reader()

    @classmethod
    @abstractmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        """The model folder's text files, such as vocabularies."""

    def initialise(self, pairs: Pairs) -> None:
        """Set the weights that do not start at random."""

    def begin(self, pairs: Pairs) -> None:
        """Gather what the loss needs of the whole corpus, for a new run or a resumed one."""

    @property
    def exported_as(self) -> str:
        return self.recipe.architecture

    def example(self, pair: Pair) -> Example:
        return self.reader.query(pair.description), self.reader.code(pair.unit)

    def embed(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        queries, units = zip(*examples, strict=True)
        return (
            self._run(self.query_network, queries, _QUERIES_PER_METHOD * self.rows_together),
            self._run(self.code_network, units, self.rows_together),
        )

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        queries, code = self.embed(examples)
        return in_batch_loss(queries @ code.T)

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.recipe.learning_rate, fused=True)

    def schedule(self, optimiser: torch.optim.Optimizer, progress: float) -> None:
        """Comes before each step. `progress` runs from 0 to 1."""

    def write_graphs(self, folder: Path) -> None:
        layout, reader = LAYOUTS[self.exported_as], self.reader
        query = reader.query("read an object")
        method = reader.code(UnitText("go", "", "", "f", "", ["g"], ["x"], "func f(x T) {g(x)}"))
        graphs = {
            layout.query_graph: (self.query_network, reader.query_inputs, query),
            layout.code_graph: (self.code_network, reader.code_inputs, method),
        }
        for name, (network, inputs, ids) in graphs.items():
            assert isinstance(network, nn.Module)
            sample = map(torch.from_numpy, reader.arrays([ids, ids]))
            write_graph(network, dict(zip(inputs, sample, strict=True)), folder / name)

    def _reader(self) -> Reader:
        return LAYOUTS[self.exported_as].reader(self.files.__getitem__)

    def _run(self, network: Callable[..., Tensor], batch: Sequence[Ids], together: int) -> Tensor:
        device = next(self.parameters()).device
        groups = like_sized(batch, together if device.type == "cpu" else len(batch))
        vectors = []
        with low_precision(device, self.training and self.trains_in_bfloat16):
            for rows in groups:
                arrays = self.reader.arrays([batch[row] for row in rows])
                vectors.append(network(*(torch.from_numpy(a).to(device) for a in arrays)))
        order = torch.tensor([row for rows in groups for row in rows], device=device)
        return torch.cat(vectors).float()[order.argsort()]


def in_batch_loss(scores: Tensor) -> Tensor:
    """Each query should pick its own unit from the batch."""
    return functional.cross_entropy(scores, torch.arange(len(scores), device=scores.device))
