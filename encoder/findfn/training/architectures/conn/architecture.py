"""findfn's own CoNN and DeNN. Training fits the table first, and then the LSTMs."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from findfn.encoder.embedder import UnitText
from findfn.encoder.folder import VOCABULARY
from findfn.encoder.readers import Ids, Reader
from findfn.encoder.tokenizer import CodeInput, Tokenizer
from findfn.training.architectures.base import Architecture, Example, in_batch_loss
from findfn.training.architectures.conn.graphs import write_graphs
from findfn.training.architectures.conn.networks import Networks
from findfn.training.architectures.conn.vocabulary import build_vocabulary
from findfn.training.architectures.conn.word_order import OrderExamples
from findfn.training.data.dataset import Pairs
from findfn.training.recipe import Recipe

_COSINE_SCALE = 17
# Makes the model learn from bodies too, as many real names say little.
_HIDDEN_NAMES = 0.25
_ORDER_LOSS_WEIGHT = 0.5
_LEARNED_ORDER_LOSS = 0.05
# A smaller corpus has too few steps.
_PAIRS_TO_LEAVE_THE_PLATEAU = 200_000
# Of the table, of the attention and gates, and of the LSTMs.
_RATES = (2e-3, 1e-2, 3e-3)


class _Reader(Reader):
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def query(self, text: str) -> Ids:
        return (self._tokenizer.query(text),)

    def code(self, unit: UnitText) -> Ids:
        return tuple(self._tokenizer.code(unit))


class Conn(Architecture):
    defaults = MappingProxyType(
        {
            "vocabulary": 30_000,
            "dimension": 256,
            "batch_size": 1024,
            "table_epochs": 2,
            "lstm_epochs": 1,
            "start_from": "",
        }
    )
    description = "A code encoder (CoNN) and a query encoder (DeNN) over one table of word vectors."
    has_close_negatives = True
    keeps_best_epoch = False
    trains_in_bfloat16 = False

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        super().__init__(recipe, files)
        self.networks = networks = Networks(len(self._vocabulary), self.dimension)
        self.query_network = lambda ids: networks.query(networks.table, ids)
        self.code_network = lambda *aspects: networks.code(networks.table, *aspects)

    @classmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        projects = (
            own.sample(max(1, len(own) * Pairs.SAMPLE // len(pairs)))
            for own in pairs.by_file().values()
        )
        return {VOCABULARY: "\n".join(build_vocabulary(projects, recipe.vocabulary))}

    @property
    def exported_as(self) -> str:
        return "conn"

    @torch.no_grad()
    def initialise(self, pairs: Pairs) -> None:
        """Each word's attention starts at its inverse document frequency."""
        aspects = ("query", *CodeInput._fields)
        counts = np.zeros((len(aspects), len(self._vocabulary)), np.int64)
        total = 0
        for query, code in map(self.example, pairs.sample()):
            total += 1
            for row, ids in zip(counts, (*query, *code), strict=True):
                np.add.at(row, ids, 1)
        for aspect, attention in self.networks.attention.items():
            idf = (total + 10) / (counts[aspects.index(aspect)].clip(max=total // 2) + 5)
            attention.get_parameter("logits").copy_(torch.from_numpy(idf).log().log())
        if name := self.recipe.start_from:
            from findfn.training.architectures.conn.teacher import word_vectors

            self.networks.table.weight.copy_(word_vectors(name, self._vocabulary, self.dimension))

    def begin(self, pairs: Pairs) -> None:
        self._order_examples = OrderExamples(pairs.sample())
        self._is_on_plateau = len(pairs) >= _PAIRS_TO_LEAVE_THE_PLATEAU

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        if self.networks.reads_order and self._is_on_plateau:
            return self._plateau_loss(chance)
        queries, code = self.embed(
            [
                (query, ([] if chance.random() < _HIDDEN_NAMES else name, *rest))
                for query, (name, *rest) in examples
            ]
        )
        loss = in_batch_loss(_COSINE_SCALE * queries @ code.T)
        if self.networks.reads_order:
            loss = loss + _ORDER_LOSS_WEIGHT * self._order_loss(chance)
        return loss

    def optimiser(self) -> torch.optim.Optimizer:
        networks = self.networks
        attention = [networks.gates, *networks.attention.parameters()]
        groups = (networks.table.parameters(), attention, networks.readers.parameters())
        return torch.optim.Adam([{"params": group} for group in groups], fused=True)

    def schedule(self, optimiser: torch.optim.Optimizer, progress: float) -> None:
        recipe = self.recipe
        turn = recipe.table_epochs / recipe.all_epochs
        self.networks.reads_order = progress >= turn
        self.networks.table.requires_grad_(progress < turn)
        left = 1 - progress / turn if progress < turn else (1 - progress) / (1 - turn)
        for group, rate in zip(optimiser.param_groups, _RATES, strict=True):
            group["lr"] = rate * left

    def get_extra_state(self) -> bool:
        return self.networks.reads_order

    def set_extra_state(self, state: bool) -> None:
        self.networks.reads_order = state

    def write_graphs(self, folder: Path) -> None:
        write_graphs(self.networks, folder)

    @property
    def _vocabulary(self) -> list[str]:
        return self.files[VOCABULARY].split()

    def _reader(self) -> Reader:
        return _Reader(Tokenizer(self._vocabulary))

    def _plateau_loss(self, chance: random.Random) -> Tensor:
        """Order is a product of two roles that both start near zero, so its loss stays flat for a
        hundred steps. Beside the main loss it may never fall, so the LSTMs get it alone at first."""
        others = [self.networks.gates, *self.networks.attention.parameters()]
        for each in others:
            each.requires_grad_(False)
        loss = self._order_loss(chance)
        for each in others:
            each.requires_grad_(True)
        self._is_on_plateau = loss.item() > _LEARNED_ORDER_LOSS
        return loss

    def _order_loss(self, chance: random.Random) -> Tensor:
        right, wrong = self._order_examples.sample(max(4, self.recipe.batch_size // 8), chance)
        queries, code = self.embed([self.example(pair) for pair in right + wrong])
        for_right, for_wrong = (queries * code).sum(1).chunk(2)
        return functional.softplus(_COSINE_SCALE * (for_wrong - for_right)).mean()
