"""Fine-tune the reranker in one pass over the corpus's questions, and export it."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch

from findfn.encoder import folder as files
from findfn.encoder.passages import COMMON_WORDS, Passages
from findfn.encoder.tokenizer import pad
from findfn.training.architectures.base import in_batch_loss
from findfn.training.card import reranker_card
from findfn.training.data.corpus import Project, read_corpus
from findfn.training.data.neighbours import alike_together
from findfn.training.data.pairs import Pair
from findfn.training.machine import best_device, low_precision
from findfn.training.one_pass import run_pass
from findfn.training.optimising import write_optimised
from findfn.training.reranker.bert import Bert

_BATCH = 64
_DOCS_PER_PROJECT = 64
# So that no one project's habits decide which words are common.
_COUNTED_PER_PROJECT = 2500
# Most units in real projects have no doc, and most in the corpus have one.
_HIDDEN_SUMMARIES = 0.3
_QUERY_LENGTH = 20
_LEARNING_RATE = 1e-4
_COSINE_SCALE = 40
_MAX_GRADIENT_NORM = 1


def train_reranker(corpus: Path, run: Path, folder: Path, start_from: str) -> None:
    """It resumes from a checkpoint in `run`."""
    files.require_empty(folder)
    bert = Bert(start_from)
    projects = [project for project in read_corpus(corpus) if not project.held_out]
    batches, common_words = _batches(projects), _common_words(projects)
    del projects
    _fit(bert, batches, Passages(bert.vocabulary, common_words), run / "reranker.pt")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / files.VOCABULARY).write_bytes("\n".join(bert.vocabulary).encode())
    (folder / files.COMMON_WORDS).write_bytes("\n".join(common_words).encode())
    bert.export(folder / files.TEXT_GRAPH)
    write_optimised(folder / files.TEXT_GRAPH)
    (folder / files.CARD).write_text(reranker_card(start_from, sum(map(len, batches))), "utf-8")
    files.write_config(folder, "reranker", bert.dimension)


def _common_words(projects: Sequence[Project]) -> list[str]:
    pairs = (pair for project in projects for pair in project.pairs[:_COUNTED_PER_PROJECT])
    counts = Counter(word for pair in pairs for word in pair.tokens)
    return [word for word, _ in counts.most_common(COMMON_WORDS)]


def _batches(projects: Sequence[Project]) -> list[list[Pair]]:
    """Every question and some docs. Units that are alike are each other's negatives."""
    batches = []
    for kind, most in (("question", None), ("doc", _DOCS_PER_PROJECT)):
        own = ([pair for pair in project.pairs if pair.kind == kind][:most] for project in projects)
        pairs = alike_together([pair for some in own for pair in some])
        batches += [pairs[at : at + _BATCH] for at in range(0, len(pairs), _BATCH)]
    random.Random(0).shuffle(batches)
    return batches


def _fit(bert: Bert, batches: list[list[Pair]], passages: Passages, checkpoint: Path) -> None:
    device = best_device()
    optimiser = torch.optim.AdamW(bert.to(device).layers.parameters(), _LEARNING_RATE, fused=True)

    def loss_at(step: int) -> torch.Tensor:
        chance = random.Random(step)
        queries = [passages.query(pair.description)[:_QUERY_LENGTH] for pair in batches[step]]
        units = [
            passages.unit(
                pair.path,
                pair.container,
                pair.name,
                "" if chance.random() < _HIDDEN_SUMMARIES else pair.summary,
                pair.words.split(),
            )
            for pair in batches[step]
        ]
        with low_precision(device):
            asked, found = (
                bert(torch.from_numpy(pad(rows)).to(device)) for rows in (queries, units)
            )
        return in_batch_loss(_COSINE_SCALE * asked @ found.T)

    run_pass(bert, [optimiser], len(batches), loss_at, checkpoint, _MAX_GRADIENT_NORM)
