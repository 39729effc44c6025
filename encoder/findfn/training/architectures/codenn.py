"""CODEnn, from "Deep Code Search" (Gu, Zhang and Kim, ICSE 2018)."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import torch
from torch import Tensor, nn
from torch.nn import functional

from findfn.encoder.readers import UNKNOWN, WORDS, WordReader
from findfn.encoder.tokenizer import PADDING
from findfn.parsing.words import split_words
from findfn.training.architectures.base import Architecture, Example
from findfn.training.architectures.layers import BiLstm
from findfn.training.data.dataset import Pairs
from findfn.training.recipe import Recipe

_MARGIN = 0.05
# The paper names none. The authors' code has it on every embedding and on the LSTMs' states.
_DROPOUT = 0.25


class _Sequence(nn.Module):
    """Reads a name, an API sequence or a description."""

    def __init__(self, words: int, dimension: int) -> None:
        super().__init__()
        self.embedding = _embedding(words, dimension)
        self.lstm = BiLstm(self.embedding.embedding_dim, dimension // 2)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, ids: Tensor) -> Tensor:
        present = (ids != PADDING).unsqueeze(2)
        states = self.lstm(self.dropout(self.embedding(ids)), present)
        return _max_pool(self.dropout(states), present).tanh()


class _DescriptionNetwork(_Sequence):
    def forward(self, ids: Tensor) -> Tensor:
        return functional.normalize(super().forward(ids).float())


class _CodeNetwork(nn.Module):
    def __init__(self, words: Mapping[str, int], dimension: int) -> None:
        super().__init__()
        self.name = _Sequence(words["name"], dimension)
        self.api = _Sequence(words["api"], dimension)
        self.embedding = _embedding(words["tokens"], dimension)
        width = self.embedding.embedding_dim
        self.tokens = nn.Linear(width, width)
        self.fusion = nn.Linear(2 * dimension + width, dimension)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, name: Tensor, api: Tensor, tokens: Tensor) -> Tensor:
        each_token = self.tokens(self.dropout(self.embedding(tokens))).tanh()
        bag = _max_pool(each_token, (tokens != PADDING).unsqueeze(2))
        joined = torch.cat([self.name(name), self.api(api), bag], 1)
        return functional.normalize(self.fusion(joined).float().tanh())


class Codenn(Architecture):
    # A dimension of 400 gives 200 LSTM units each way, and word embeddings of 100.
    defaults = MappingProxyType(
        {
            "vocabulary": 10_000,
            "dimension": 400,
            "batch_size": 128,
            "epochs": 500,
            "learning_rate": 1e-3,
        }
    )
    description = "CODEnn: LSTMs over a method's name and calls, and a bag of its words."
    rows_together = 64

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        super().__init__(recipe, files)
        sizes = {aspect: len(words) for aspect, words in json.loads(files[WORDS]).items()}
        self.query_network = _DescriptionNetwork(sizes["query"], recipe.dimension)
        self.code_network = _CodeNetwork(sizes, recipe.dimension)

    @classmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for pair in pairs.sample():
            counts["query"].update(split_words(pair.description))
            for aspect, words in WordReader.aspects(pair.unit).items():
                counts[aspect].update(words)
        commonest = {
            aspect: [word for word, _ in counter.most_common(recipe.vocabulary)]
            for aspect, counter in counts.items()
        }
        return {WORDS: json.dumps(commonest)}

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        right, code = self.embed(examples)
        # A batch is a random draw, so the next pair's description is a random one.
        wrong = right.roll(1, 0)
        return (_MARGIN - (code * right).sum(1) + (code * wrong).sum(1)).clamp(min=0).mean()


def _embedding(words: int, dimension: int) -> nn.Embedding:
    embedding = nn.Embedding(words + UNKNOWN + 1, dimension // 4)
    nn.init.uniform_(embedding.weight, -0.1, 0.1)
    return embedding


def _max_pool(states: Tensor, present: Tensor) -> Tensor:
    """The states lie between -1 and 1, but for those that dropout has scaled up."""
    return states.masked_fill(~present, -1).amax(1)
