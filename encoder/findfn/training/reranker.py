"""`findfn train reranker`: fine-tune a small BERT on the corpus, and export it in int8.

It shares the parts of `Trainer`, and not its loop: its batches and its checkpoint are its own, so
that it can use the run folder of a CoNN.
"""

import logging
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from findfn.base.errors import FindfnError
from findfn.encoder import folder as files
from findfn.encoder.passages import Passages
from findfn.encoder.tokenizer import pad
from findfn.training.architectures.base import in_batch_loss
from findfn.training.card import reranker_card
from findfn.training.checkpoint import load, save
from findfn.training.data.corpus import Project, read_corpus
from findfn.training.data.pairs import Pair
from findfn.training.descent import descend
from findfn.training.graphs import write_graph
from findfn.training.machine import best_device, low_precision
from findfn.training.pretrained import load_pretrained
from findfn.training.progress import shown

_BATCH = 64
_DOC_BATCHES_PER_PROJECT = 2
_LEARNING_RATE = 1e-4
_COSINE_SCALE = 20
_MAX_GRADIENT_NORM = 1
_CHECKPOINT_STEPS = 50


class _Bert(nn.Module):
    """A pretrained BERT's layers in plain operations, which trace to a small graph."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.heads: int = model.config.num_attention_heads
        self.embeddings: Any = model.embeddings.requires_grad_(False)
        self.layers: Any = model.encoder.layer

    def forward(self, ids: Tensor) -> Tensor:
        embeddings, present = self.embeddings, (ids != 0).unsqueeze(2)
        places = (
            embeddings.position_embeddings.weight[: ids.shape[1]]
            + embeddings.token_type_embeddings.weight[0]
        )
        states = embeddings.LayerNorm(embeddings.word_embeddings(ids) + places)
        blocked = -1e4 * (~present).transpose(1, 2).unsqueeze(1)
        for layer in self.layers:
            attention, output = layer.attention, layer.output
            query, key, value = (
                part(states).reshape(*ids.shape, self.heads, -1).transpose(1, 2)
                for part in (attention.self.query, attention.self.key, attention.self.value)
            )
            scale = (attention.self.query.out_features // self.heads) ** -0.5
            mixed = (query @ key.transpose(2, 3) * scale + blocked).softmax(3) @ value
            states = attention.output.LayerNorm(
                states + attention.output.dense(mixed.transpose(1, 2).flatten(2))
            )
            states = output.LayerNorm(
                states + output.dense(functional.gelu(layer.intermediate.dense(states)))
            )
        return functional.normalize((states.float() * present).sum(1), dim=1)


def train_reranker(corpus: Path, run: Path, folder: Path, start_from: str) -> None:
    """One pass, with a checkpoint in `run` to resume from."""
    files.require_empty(folder)
    tokenizer, model = load_pretrained(start_from)
    ids = tokenizer.get_vocab()
    if model.config.model_type != "bert":
        raise FindfnError(f"{start_from} is not a BERT model")
    vocabulary, bert = sorted(ids, key=ids.__getitem__), _Bert(model)
    batches = _batches([project for project in read_corpus(corpus) if not project.held_out])
    _fit(bert, batches, Passages(vocabulary), run / "reranker.pt")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / files.VOCABULARY).write_bytes("\n".join(vocabulary).encode())
    _export(bert.cpu(), folder / files.TEXT_GRAPH)
    (folder / files.CARD).write_text(reranker_card(start_from, sum(map(len, batches))), "utf-8")
    files.write_config(folder, "reranker", model.config.hidden_size)


def _batches(projects: Sequence[Project]) -> list[list[Pair]]:
    """Every question and some docs. Methods of neighbouring files are each other's negatives."""
    chance, batches = random.Random(0), []
    for project in projects:
        for kind, most in (("question", None), ("doc", _DOC_BATCHES_PER_PROJECT)):
            pairs = sorted(
                (pair for pair in project.pairs if pair.kind == kind), key=lambda p: p.path
            )
            # Docs are many, and those of one file too alike to tell apart.
            pairs = pairs[:: max(1, len(pairs) // (8 * _BATCH))] if most else pairs
            runs = [pairs[at : at + _BATCH] for at in range(0, len(pairs), _BATCH)]
            batches += chance.sample(runs, min(len(runs), most or len(runs)))
    chance.shuffle(batches)
    return batches


def _fit(bert: _Bert, batches: list[list[Pair]], passages: Passages, checkpoint: Path) -> None:
    device = best_device()
    optimiser = torch.optim.AdamW(bert.to(device).layers.parameters(), fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = load(checkpoint)
        try:
            bert.load_state_dict(weights)
        except RuntimeError:
            raise FindfnError(
                f"{checkpoint} started from another model; use a new folder"
            ) from None
        optimiser.load_state_dict(moments)
    for step in shown(range(done, len(batches)), "Fine-tuning"):
        progress = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(10 * progress, 1 - progress)
        queries = [passages.query(pair.description)[:24] for pair in batches[step]]
        methods = [passages.method(p.container, p.name, p.summary, p.tokens) for p in batches[step]]
        with low_precision(device):
            asked, found = (
                bert(torch.from_numpy(pad(rows)).to(device)) for rows in (queries, methods)
            )
        descend(bert, optimiser, in_batch_loss(_COSINE_SCALE * asked @ found.T), _MAX_GRADIENT_NORM)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(batches):
            save((step + 1, bert.state_dict(), optimiser.state_dict()), checkpoint)


def _export(bert: _Bert, path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        floats = Path(scratch, "floats.onnx")
        write_graph(bert, {"ids": torch.ones(1, 5, dtype=torch.int64)}, floats)
        # Seven bits, because processors without VNNI overflow on eight.
        logging.disable(logging.WARNING)
        quantize_dynamic(floats, path, per_channel=True, reduce_range=True)
        logging.disable(logging.NOTSET)
