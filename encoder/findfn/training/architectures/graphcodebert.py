"""GraphCodeBERT's code search. Without data flow, it is CodeBERT's and RoBERTa's."""

import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import torch
from torch import Tensor, nn

from findfn.base.errors import FindfnError
from findfn.encoder.graph_reader import CODE_LENGTH, FIRST_POSITION, NODE_POSITION
from findfn.encoder.readers import TOKENIZER
from findfn.training.architectures.base import Architecture
from findfn.training.architectures.layers import DROPOUT, TransformerLayer, attention_penalty
from findfn.training.data.dataset import Pairs
from findfn.training.pretrained import load_pretrained
from findfn.training.recipe import Recipe

_SHAPE = "shape.json"
_POSITIONS = FIRST_POSITION + CODE_LENGTH
_FINE_TUNING = {"batch_size": 32, "epochs": 10, "learning_rate": 2e-5}
# Our name for each part of a layer, and its name in transformers.
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "last_norm": "output.LayerNorm",
}


class _Roberta(nn.Module):
    def __init__(
        self, words: int, width: int, layers: int, heads: int, hidden: int, epsilon: float
    ) -> None:
        super().__init__()
        self.words, self.positions = nn.Embedding(words, width), nn.Embedding(_POSITIONS, width)
        self.norm, self.dropout = nn.LayerNorm(width, epsilon), nn.Dropout(DROPOUT)
        self.layers: Any = nn.ModuleList(
            TransformerLayer(width, heads, hidden, epsilon) for _ in range(layers)
        )
        self.pooler = nn.Linear(width, width)

    def forward(self, ids: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
        states = self.dropout(
            self.norm(self.inputs(ids, positions, mask) + self.positions(positions))
        )
        penalty = attention_penalty(mask)
        for layer in self.layers[:-1]:
            states = layer(states, penalty)
        # The pooler reads the first position only, so the last layer need not work out the others.
        states = self.layers[-1].attend(states[:, :1], states, penalty[:, :, :1])
        # Scores differ by less than bfloat16 could tell.
        with torch.autocast(ids.device.type, enabled=False):
            pooled: Tensor = self.pooler(states[:, 0].float()).tanh()
        return pooled

    def inputs(self, ids: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
        """A token's own embedding, and for a node the mean of the tokens that spell it."""
        words, is_node = self.words(ids), (positions == NODE_POSITION).unsqueeze(2)
        spells = (mask & (positions >= FIRST_POSITION).unsqueeze(1)).float()
        means = spells @ words / spells.sum(2, keepdim=True).clamp(min=1)
        return torch.where(is_node, means, words)

    @torch.no_grad()
    def copy(self, model: Any) -> None:
        embeddings = model.embeddings
        self.words.load_state_dict(embeddings.word_embeddings.state_dict())
        self.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        self.pooler.load_state_dict(model.pooler.dense.state_dict())
        positions = embeddings.position_embeddings.weight
        if model.config.model_type == "bert":
            # BERT counts from 0, so it has no rows for nodes and padding.
            positions = nn.functional.pad(positions, (0, 0, FIRST_POSITION, 0))
        self.positions.weight.copy_(
            positions[:_POSITIONS] + embeddings.token_type_embeddings.weight[0]
        )
        for ours, theirs in zip(self.layers, model.encoder.layer, strict=True):
            for part, name in _LAYER_PARTS.items():
                ours.get_submodule(part).load_state_dict(theirs.get_submodule(name).state_dict())


class CodeBert(Architecture):
    defaults = MappingProxyType({**_FINE_TUNING, "start_from": "microsoft/codebert-base"})
    description = "CodeBERT's code search: one transformer for code tokens and for queries."
    max_gradient_norm = 1.0
    rows_together = 8

    def __init__(self, recipe: Recipe, files: Mapping[str, str]) -> None:
        super().__init__(recipe, files)
        self.encoder = _Roberta(**json.loads(files[_SHAPE]))
        self.query_network = self.code_network = self.encoder
        self.dimension = self.encoder.pooler.out_features

    @classmethod
    def prepare(cls, recipe: Recipe, pairs: Pairs) -> dict[str, str]:
        tokenizer, model = load_pretrained(recipe.start_from)
        config = model.config
        if config.model_type not in ("roberta", "bert") or config.hidden_act != "gelu":
            raise FindfnError(f"{recipe.start_from} is not a RoBERTa or BERT model")
        if config.max_position_embeddings < _POSITIONS:
            raise FindfnError(f"{recipe.start_from} has fewer than {_POSITIONS} positions")
        shape = {
            "words": config.vocab_size,
            "width": config.hidden_size,
            "layers": config.num_hidden_layers,
            "heads": config.num_attention_heads,
            "hidden": config.intermediate_size,
            "epsilon": config.layer_norm_eps,
        }
        return {TOKENIZER: tokenizer.backend_tokenizer.to_str(), _SHAPE: json.dumps(shape)}

    def initialise(self, pairs: Pairs) -> None:
        self.encoder.copy(load_pretrained(self.recipe.start_from)[1])

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.parameters(), weight_decay=0, fused=True)

    def schedule(self, optimiser: torch.optim.Optimizer, progress: float) -> None:
        optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * (1 - progress)


class GraphCodeBert(CodeBert):
    defaults = MappingProxyType({**_FINE_TUNING, "start_from": "microsoft/graphcodebert-base"})
    description = "GraphCodeBERT's code search: a transformer over code tokens and data flow."
