"""A pretrained encoder in plain operations, which trace to a small graph."""

import logging
import re
import tempfile
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from findfn.base.errors import FindfnError
from findfn.training.graphs import write_graph
from findfn.training.pretrained import load_pretrained

# How a byte-level BPE vocabulary marks the start of a word.
_SPACE = "\u0120"


class Bert(nn.Module):
    """A BERT's vector is the mean of its tokens, and a RoBERTa's is its first token."""

    def __init__(self, name: str) -> None:
        super().__init__()
        tokenizer, model = load_pretrained(name)
        if model.config.model_type not in ("bert", "roberta"):
            raise FindfnError(f"{name} is not a BERT or RoBERTa model")
        self.is_roberta: bool = model.config.model_type == "roberta"
        self.heads: int = model.config.num_attention_heads
        self.dimension: int = model.config.hidden_size
        self.embeddings: Any = model.embeddings.requires_grad_(False)
        self.layers: Any = model.encoder.layer
        self.first_place = 0
        ids = dict(sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1]))
        if self.is_roberta:
            ids = _as_word_pieces(ids, tokenizer)
            rows = self.embeddings.word_embeddings.weight[list(ids.values())]
            self.embeddings.word_embeddings = nn.Embedding(
                len(rows), self.dimension, _weight=rows, _freeze=True
            )
            self.first_place = tokenizer.pad_token_id + 1
        self.vocabulary = list(ids)

    def forward(self, ids: Tensor) -> Tensor:
        embeddings, present = self.embeddings, (ids != 0).unsqueeze(2)
        places = embeddings.position_embeddings.weight[self.first_place :][: ids.shape[1]]
        places = places + embeddings.token_type_embeddings.weight[0]
        states = embeddings.LayerNorm(embeddings.word_embeddings(ids) + places)
        blocked = -1e4 * (~present).transpose(1, 2).unsqueeze(1)
        *layers, last = self.layers
        for layer in layers:
            states = self._layer(layer, states, states, blocked)
        if self.is_roberta:
            pooled = self._layer(last, states[:, :1], states, blocked)[:, 0].float()
        else:
            pooled = (self._layer(last, states, states, blocked).float() * present).sum(1)
        return functional.normalize(pooled, dim=1)

    def export(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            floats = Path(scratch, "floats.onnx")
            write_graph(self.cpu(), {"ids": torch.ones(1, 5, dtype=torch.int64)}, floats)
            # Seven bits, because processors without VNNI overflow on eight.
            logging.disable(logging.WARNING)
            quantize_dynamic(floats, path, per_channel=True, reduce_range=True)
            logging.disable(logging.NOTSET)

    def _layer(self, layer: Any, wanted: Tensor, states: Tensor, blocked: Tensor) -> Tensor:
        """The next states of the `wanted` tokens."""
        attention, output = layer.attention, layer.output
        parts = (
            attention.self.query(wanted),
            attention.self.key(states),
            attention.self.value(states),
        )
        size = self.dimension // self.heads
        query, key, value = (
            part.reshape(states.shape[0], -1, self.heads, size).transpose(1, 2) for part in parts
        )
        mixed = (query @ key.transpose(2, 3) * size**-0.5 + blocked).softmax(3) @ value
        wanted = attention.output.LayerNorm(
            wanted + attention.output.dense(mixed.transpose(1, 2).flatten(2))
        )
        result: Tensor = output.LayerNorm(
            wanted + output.dense(functional.gelu(layer.intermediate.dense(wanted)))
        )
        return result


def _as_word_pieces(ids: dict[str, int], tokenizer: Any) -> dict[str, int]:
    """The part of a BPE vocabulary that lower-case words use, spelled as in WordPiece."""
    pieces = {
        "[PAD]": tokenizer.pad_token_id,
        "[CLS]": tokenizer.cls_token_id,
        "[SEP]": tokenizer.sep_token_id,
        ",": ids[","],
        ".": ids["."],
    }
    for token, number in ids.items():
        if re.fullmatch(f"{_SPACE}?[a-z0-9]+", token):
            pieces[token[1:] if token[0] == _SPACE else f"##{token}"] = number
    # Names and acronyms, such as Django and XML, have an entry only in capitals.
    for token, number in ids.items():
        if re.fullmatch(f"{_SPACE}[A-Za-z]{{3,}}", token):
            pieces.setdefault(token[1:].lower(), number)
    return pieces
