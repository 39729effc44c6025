"""`findfn train fit`: train the table, then the LSTMs."""

import random
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor
from torch.nn import functional

from findfn.encoder.tokenizer import Tokenizer
from findfn.index.settings import whole_number
from findfn.parsing.errors import FindfnError
from findfn.training.batches import Batch, epoch_batches, row_groups
from findfn.training.corpus import Project, read_corpus
from findfn.training.networks import Networks
from findfn.training.vocabulary import build_vocabulary
from findfn.training.word_order import OrderExamples

CHECKPOINT = "checkpoint.pt"
_COSINE_SCALE = 17
_HIDDEN_NAMES = 0.25
_ORDER_LOSS_WEIGHT = 0.5


@dataclass(frozen=True)
class Recipe:
    vocabulary: int
    dimension: int
    batch_size: int
    table_epochs: int
    lstm_epochs: int
    start_from: str | None
    seed: int

    def __post_init__(self) -> None:
        # The index stores a word's id in 16 bits.
        whole_number(self.vocabulary, "--vocabulary", 100, 65_535)
        whole_number(self.dimension, "--dimension", 8, 4096)
        whole_number(self.batch_size, "--batch-size", 8, 65_536)
        whole_number(self.table_epochs, "--table-epochs", 1, 10_000)
        whole_number(self.lstm_epochs, "--lstm-epochs", 0, 10_000)


def load_checkpoint(run: Path) -> tuple[Networks, dict[str, Any]]:
    try:
        state = torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises many kinds for a damaged file.
        raise FindfnError(f"cannot read {run / CHECKPOINT}: {error}") from error
    networks = Networks(len(state["vocabulary"]), state["recipe"]["dimension"])
    networks.load_state_dict(state["weights"])
    return networks, state


class Trainer:
    """Saves a checkpoint after each epoch, and carries on from the one it finds."""

    def __init__(self, corpus: Path, run: Path, recipe: Recipe) -> None:
        self._run, self._recipe = run, recipe
        self._console = Console(stderr=True, markup=False, highlight=False)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        projects = [project for project in read_corpus(corpus) if project.pairs]
        self._projects = [project for project in projects if not project.held_out]
        self._held_out = [project for project in projects if project.held_out]
        data = [{**vars(project), "pairs": len(project.pairs)} for project in projects]
        torch.manual_seed(recipe.seed)

        resuming = (run / CHECKPOINT).exists()
        if resuming:
            self.networks, self._state = load_checkpoint(run)
            if (self._state["recipe"], self._state["data"]) != (asdict(recipe), data):
                raise FindfnError(f"{run} holds a run with other options or data; use a new folder")
        else:
            vocabulary = build_vocabulary(self._projects, recipe.vocabulary)
            self.networks = Networks(len(vocabulary), recipe.dimension)
            self._state = {
                "recipe": asdict(recipe),
                "data": data,
                "vocabulary": vocabulary,
                "epoch": 0,
            }
        self._tokenizer = Tokenizer(self._state["vocabulary"])
        pairs = [pair for project in self._projects for pair in project.pairs]
        self._rows = Batch.of(pairs, self._tokenizer)
        self._order_examples = OrderExamples(pairs)
        if not resuming:
            self._initialise()
            self._save()
        self.networks.to(self._device)

    def fit(self) -> None:
        recipe = self._recipe
        for epoch in range(self._state["epoch"], recipe.table_epochs + recipe.lstm_epochs):
            loss = self._train_epoch(epoch)
            scores = {project.name: self._mrr(project) for project in self._held_out}
            self._state.update(epoch=epoch + 1, held_out_mrr=scores)
            self._save()
            held_out = f", held-out MRR {sum(scores.values()) / len(scores):.3f}" if scores else ""
            self._console.print(f"epoch {epoch + 1}: loss {loss:.3f}{held_out}")

    @torch.no_grad()
    def _initialise(self) -> None:
        size = len(self._state["vocabulary"])
        for aspect in self.networks.attention:
            ids = getattr(self._rows, aspect)
            counts = torch.bincount(ids.flatten(), minlength=size).clamp(max=len(ids) // 2)
            idf = ((len(ids) + 10) / (counts + 5)).log()
            self.networks.attention[aspect].get_parameter("logits").copy_(idf.log())
        if name := self._recipe.start_from:
            from findfn.training.teacher import word_vectors

            vectors = word_vectors(name, self._state["vocabulary"], self._recipe.dimension)
            self.networks.table.weight.copy_(vectors)

    def _train_epoch(self, epoch: int) -> float:
        recipe, networks = self._recipe, self.networks
        networks.reads_order = epoch >= recipe.table_epochs
        networks.table.requires_grad_(not networks.reads_order)
        done = epoch - recipe.table_epochs if networks.reads_order else epoch
        epochs = recipe.lstm_epochs if networks.reads_order else recipe.table_epochs
        groups = [
            (networks.table.parameters(), 2e-3),
            ([networks.gates, *networks.attention.parameters()], 1e-2),
            (networks.readers.parameters(), 3e-3),
        ]
        optimiser = torch.optim.Adam([{"params": p, "lr": rate} for p, rate in groups], fused=True)
        if done:
            optimiser.load_state_dict(self._state["optimiser"])

        # Seeded by epoch, so a resumed run sees what an unbroken one would.
        chance = random.Random(f"{recipe.seed} {epoch}")
        torch.manual_seed(chance.getrandbits(32))
        batches = epoch_batches(row_groups(self._projects), recipe.batch_size, chance)
        total = 0.0
        for step, rows in enumerate(
            track(batches, f"Epoch {epoch + 1}", console=self._console, transient=True)
        ):
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * (1 - (done + step / len(batches)) / epochs)
            loss = self._retrieval_loss(self._rows.take(rows).hiding_names(_HIDDEN_NAMES))
            if networks.reads_order:
                loss = loss + _ORDER_LOSS_WEIGHT * self._order_loss(chance)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            total += loss.item()
        self._state["optimiser"] = optimiser.state_dict()
        return total / len(batches)

    def _retrieval_loss(self, batch: Batch) -> Tensor:
        queries, code = self._embed(batch)
        logits = _COSINE_SCALE * queries @ code.T
        return functional.cross_entropy(logits, torch.arange(len(logits), device=self._device))

    def _order_loss(self, chance: random.Random) -> Tensor:
        right, wrong = self._order_examples.sample(max(4, self._recipe.batch_size // 8), chance)
        queries, code = self._embed(Batch.of(right + wrong, self._tokenizer))
        for_right, for_wrong = (queries * code).sum(1).chunk(2)
        return functional.softplus(_COSINE_SCALE * (for_wrong - for_right)).mean()

    def _embed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        batch, table = batch.to(self._device), self.networks.table
        return self.networks.query(table, batch.query), self.networks.code(table, *batch.code)

    @torch.no_grad()
    def _mrr(self, project: Project) -> float:
        """Each description against all the documented methods of its own project."""
        documented = [pair for pair in project.pairs if pair.kind == "doc"] or project.pairs
        queries, code = self._embed(Batch.of(documented, self._tokenizer))
        right = (queries * code).sum(1, keepdim=True)
        ranks = [
            (some @ code.T >= scores - 1e-6).sum(1)
            for some, scores in zip(
                torch.split(queries, 1024), torch.split(right, 1024), strict=True
            )
        ]
        return float((1 / torch.cat(ranks).clamp(min=1)).mean())

    def _save(self) -> None:
        self._run.mkdir(parents=True, exist_ok=True)
        draft = self._run / f"{CHECKPOINT}.partial"
        torch.save({**self._state, "weights": self.networks.state_dict()}, draft)
        draft.replace(self._run / CHECKPOINT)
