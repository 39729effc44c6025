"""CodeSearchNet's baselines, which differ only in what lies between embedding and pooling."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from torch import Tensor, nn
from torch.nn import functional

from findfn.base.memo import memoised
from findfn.encoder.readers import QUERY_TOKENIZER, TOKENIZER, SubwordReader, spell_out
from findfn.encoder.tokenizer import PADDING
from findfn.parsing.snippets.snippet import Snippet
from findfn.training.architectures.base import Architecture
from findfn.training.architectures.layers import (
    DROPOUT,
    BiLstm,
    TransformerLayer,
    attention_penalty,
)
from findfn.training.data.dataset import Pairs
from findfn.training.recipe import Recipe

_SIZES = {"vocabulary": 10_000, "dimension": 128, "batch_size": 256, "epochs": 500}
_VOCABULARY_PAIRS = 100_000
_KERNEL, _HEADS = 16, 8


class _Encoder(nn.Module):
    def __init__(self, recipe: Recipe, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.embedding = _embedding(recipe.vocabulary, recipe.dimension)
        self.layers = nn.ModuleList(layers)
        self.weight = nn.Linear(recipe.dimension, 1, bias=False)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, ids: Tensor) -> Tensor:
        present = (ids != PADDING).unsqueeze(2)
        states = self.dropout(self.embedding(ids))
        for layer in self.layers:
            states = layer(states, present)
        weights = self.weight(states).float().sigmoid() * present
        mean: Tensor = (states * weights).sum(1) / (weights.sum(1) + 1e-8)
        return mean


class _Positions(nn.Module):
    def __init__(self, length: int, width: int) -> None:
        super().__init__()
        self.embedding = _embedding(length, width)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        return states + self.embedding.weight[: states.shape[1]]


class _Convolution(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(width, width, _KERNEL)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        padded = functional.pad(
            (states * present).transpose(1, 2), (_KERNEL // 2 - 1, _KERNEL // 2)
        )
        result: Tensor = (states + self.convolution(padded).transpose(1, 2)).tanh()
        return result


class _SelfAttention(TransformerLayer):
    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        return super().forward(states, attention_penalty(present.transpose(1, 2)))


class _Baseline(Architecture):
    max_gradient_norm = 1.0
    rows_together = 32

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        super().__init__(recipe, files)
        self.query_network = _Encoder(recipe, self._layers(SubwordReader.QUERY_LENGTH))
        self.code_network = _Encoder(recipe, self._layers(SubwordReader.CODE_LENGTH))

    @classmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        words = memoised(spell_out)
        queries = (spell_out(pair.description) for pair in pairs.sample(_VOCABULARY_PAIRS))
        code = (
            " ".join(map(words, Snippet(pair.source, pair.language).tokens))
            for pair in pairs.sample(_VOCABULARY_PAIRS)
        )
        return {
            QUERY_TOKENIZER: _byte_pairs(queries, recipe.vocabulary),
            TOKENIZER: _byte_pairs(code, recipe.vocabulary),
        }

    @abstractmethod
    def _layers(self, length: int) -> list[nn.Module]: ...


class Nbow(_Baseline):
    defaults = MappingProxyType({**_SIZES, "learning_rate": 1e-2})
    description = "NBoW: a weighted mean of subword embeddings."
    trains_in_bfloat16 = False

    def _layers(self, length: int) -> list[nn.Module]:
        return []


class Cnn(_Baseline):
    defaults = MappingProxyType({**_SIZES, "learning_rate": 1e-3})
    description = "CNN: three residual convolutions over subwords."

    def _layers(self, length: int) -> list[nn.Module]:
        width = self.dimension
        return [_Positions(length, width), *(_Convolution(width) for _ in range(3))]


class BiRnn(_Baseline):
    defaults = MappingProxyType({**_SIZES, "learning_rate": 5e-3})
    description = "BiRNN: two bidirectional LSTM layers over subwords."

    def _layers(self, length: int) -> list[nn.Module]:
        return [BiLstm(self.dimension, self.dimension // 2) for _ in range(2)]


class SelfAtt(_Baseline):
    defaults = MappingProxyType({**_SIZES, "learning_rate": 1e-3})
    description = "SelfAtt: three transformer layers over subwords."

    def _layers(self, length: int) -> list[nn.Module]:
        width = self.dimension
        layers = (_SelfAttention(width, _HEADS, 4 * width) for _ in range(3))
        return [_Positions(length, width), *layers]


def _embedding(size: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(size, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)
    return embedding


def _byte_pairs(texts: Iterable[str], size: int) -> str:
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=["[PAD]", "[UNK]"],
        limit_alphabet=min(size - 2, 200),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return str(tokenizer.to_str())
