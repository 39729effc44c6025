"""Train the matcher from the bundled CoNN's word vectors, and export it."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from findfn.encoder import folder as files
from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.matcher import FIELDS, INPUTS, OUTPUTS, query_input
from findfn.encoder.tokenizer import Tokenizer, pad, place_words
from findfn.parsing.words import content_words, split_words
from findfn.training.architectures.base import in_batch_loss
from findfn.training.card import matcher_card
from findfn.training.data.corpus import Project, read_corpus
from findfn.training.data.pairs import Pair
from findfn.training.graphs import write_graph
from findfn.training.matcher.network import MatcherNetwork
from findfn.training.one_pass import run_pass
from findfn.training.optimising import write_optimised

_BATCH = 128
_QUESTION_REPEATS = 3
_OTHERS_PER_PROJECT = 6000
_HIDDEN_SUMMARIES = 0.4
_QUERY_TOKENS = 20
_FIELD_TOKENS = 150
_TABLE_RATE, _WORD_RATE, _SCORE_RATE = 2e-3, 1e-3, 1e-2


class _Learner(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        start = torch.from_numpy(encoder.word_vectors(np.arange(len(encoder.table))))
        self.table = nn.Embedding(len(start), encoder.folder.dimension, sparse=True, _weight=start)
        self.network = MatcherNetwork(encoder.folder.dimension)
        self._tokenizer = encoder.tokenizer

    def loss(self, pairs: Sequence[Pair], chance: random.Random) -> Tensor:
        queries = [query_input(self._tokenizer, pair.description, _QUERY_TOKENS) for pair in pairs]
        ids, roles = (torch.from_numpy(pad(rows)) for rows in zip(*queries, strict=True))
        bags = [bag for pair in pairs for bag in _bags(self._tokenizer, pair, chance)]
        used, columns = np.unique([token for bag in bags for token in bag], return_inverse=True)
        rows = np.arange(len(bags)).repeat(list(map(len, bags)))
        held = torch.sparse_coo_tensor(
            torch.from_numpy(np.stack([rows, columns])),
            torch.ones(len(rows)),
            (len(bags), len(used)),
            check_invariants=False,
        )
        query, words = (
            functional.normalize(self.table(some), dim=-1) for some in (ids, torch.from_numpy(used))
        )
        return in_batch_loss(self.network(query, roles, words, held)[0])

    def optimisers(self) -> list[torch.optim.Optimizer]:
        scoring = [*self.network.recall.parameters(), *self.network.precision.parameters()]
        others = [p for p in self.network.parameters() if not any(p is each for each in scoring)]
        dense = torch.optim.Adam(others, _WORD_RATE)
        dense.add_param_group({"params": scoring, "lr": _SCORE_RATE})
        return [torch.optim.SparseAdam(self.table.parameters(), _TABLE_RATE), dense]


def train_matcher(corpus: Path, run: Path, folder: Path) -> None:
    """It resumes from a checkpoint in `run`."""
    files.require_empty(folder)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    encoder = Encoder(ModelFolder())
    learner = _Learner(encoder)
    batches = _batches([project for project in read_corpus(corpus) if not project.held_out])

    def loss_at(step: int) -> Tensor:
        return learner.loss(batches[step], random.Random(step))

    run_pass(learner, learner.optimisers(), len(batches), loss_at, run / "matcher.pt")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / files.VOCABULARY).write_bytes(encoder.folder.read(files.VOCABULARY))
    table = learner.table.weight.detach()
    table = table * 127 / table.abs().amax(1, keepdim=True).clamp(min=1e-9)
    np.save(folder / files.TABLE, table.round().numpy().astype(np.int8))
    words = functional.normalize(table[1:6])
    example = words[None], torch.tensor([[2, 1, 2, 2, 1]]), words, torch.ones(2 * FIELDS, 5)
    inputs = dict(zip(INPUTS, example, strict=True))
    write_graph(learner.network, inputs, folder / files.TEXT_GRAPH, OUTPUTS)
    write_optimised(folder / files.TEXT_GRAPH)
    (folder / files.CARD).write_text(matcher_card(sum(map(len, batches))), "utf-8")
    files.write_config(folder, "matcher", encoder.folder.dimension)


def _batches(projects: Sequence[Project]) -> list[list[Pair]]:
    """Each is of one project, as a search is."""
    chance, batches = random.Random(0), []
    for project in projects:
        questions = [pair for pair in project.pairs if pair.kind == "question"]
        others = [pair for pair in project.pairs if pair.kind != "question"]
        for pairs in [others] + [questions] * _QUESTION_REPEATS:
            pairs = chance.sample(pairs, min(len(pairs), _OTHERS_PER_PROJECT))
            count = -(-len(pairs) // _BATCH)
            batches += [pairs[at::count] for at in range(count)]
    chance.shuffle(batches)
    return batches


def _bags(tokenizer: Tokenizer, pair: Pair, chance: random.Random) -> list[set[int]]:
    summary = "" if chance.random() < _HIDDEN_SUMMARIES else pair.summary
    place = place_words(pair.path, pair.container)
    fields = split_words(pair.name), place, content_words(summary), pair.tokens
    return [set(tokenizer.words(words, _FIELD_TOKENS)) for words in fields]
