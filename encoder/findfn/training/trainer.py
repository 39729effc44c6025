"""`findfn train fit`: the training loop of every architecture."""

import marshal
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from statistics import mean

import numpy as np
import torch
from rich.console import Console

from findfn.base.errors import FindfnError
from findfn.training.architectures import architecture_named
from findfn.training.architectures.base import Architecture
from findfn.training.checkpoint import BEST, CHECKPOINT, PLACES, load, load_checkpoint, save
from findfn.training.data.batches import epoch_batches
from findfn.training.data.dataset import Corpus, Pairs, Survey
from findfn.training.data.filters import report
from findfn.training.descent import descend
from findfn.training.machine import Team
from findfn.training.metrics import mean_reciprocal_rank, ranks_of
from findfn.training.progress import shown
from findfn.training.recipe import Recipe

# About a kilobyte each. Reading a pair again costs more than most networks' step on it.
_CACHED_EXAMPLES = 400_000
_SCORED_TOGETHER = 256


class Trainer:
    """Carries on from the checkpoint that it finds. Under `torchrun`, the first process writes."""

    def __init__(self, corpus: Path, run: Path, recipe: Recipe) -> None:
        self._run, self._recipe, self._team = run, recipe, Team()
        self._console = Console(
            stderr=True, markup=False, highlight=False, quiet=not self._team.leads
        )
        source = Corpus(corpus)
        identity = {"recipe": asdict(recipe), "corpus": source.fingerprint()}
        with self._team.leader_first():
            if not (run / CHECKPOINT).exists():
                self._start(source, identity)
        self.network, self._state = load_checkpoint(run)
        if any(self._state[key] != value for key, value in identity.items()):
            raise FindfnError(f"{run} holds a run with other options or data; use a new folder")
        survey = Survey(**self._state["survey"])
        self._pairs, self._held_out = source.pairs(survey, load(run / PLACES).numpy())
        self._console.print(report(len(self._pairs), "pairs to train on", survey.dropped))
        self._example = lru_cache(_CACHED_EXAMPLES)(
            lambda pairs, row: marshal.dumps(self.network.example(pairs[row]))
        )
        self._optimiser = self.network.to(self._team.device).optimiser()
        if moments := self._state.pop("optimiser", None):
            self._optimiser.load_state_dict(moments)
        self._saved_at = time.monotonic()

    def fit(self, checkpoint_seconds: float = 90) -> None:
        state = self._state
        self.network.begin(self._pairs)
        while not state["is_finished"]:
            loss = self._train_epoch(checkpoint_seconds)
            state.update(epoch=state["epoch"] + 1, batch=0)
            state["is_finished"] = state["epoch"] == self._recipe.all_epochs or self._spent() >= 1
            if self._team.leads:
                self._end_epoch(loss)
        self._team.part()

    def score(self) -> dict[str, float]:
        """For each held-out project, the MRR of its descriptions among its own code."""
        self.network.eval()
        return {name: self._mrr(pairs) for name, pairs in self._held_out.items()}

    def _start(self, source: Corpus, identity: Mapping[str, object]) -> None:
        with self._console.status("Reading the corpus"):
            survey, places = source.survey()
        pairs, _ = source.pairs(survey, places)
        torch.manual_seed(self._recipe.seed)
        architecture = architecture_named(self._recipe.architecture)
        network: Architecture = architecture(
            self._recipe, architecture.prepare(self._recipe, pairs)
        )
        network.initialise(pairs)
        state = {
            **identity,
            "survey": asdict(survey),
            "files": network.files,
            "weights": network.state_dict(),
            "epoch": 0,
            "batch": 0,
            "pairs_seen": 0,
            "seconds": 0.0,
            "is_finished": False,
        }
        save(torch.from_numpy(places), self._run / PLACES)
        (self._run / BEST).unlink(missing_ok=True)
        save(state, self._run / CHECKPOINT)

    def _train_epoch(self, checkpoint_seconds: float) -> float:
        """Goes on from `state["batch"]`, to the epoch's end or the budget's."""
        recipe, state, team = self._recipe, self._state, self._team
        # Seeded by place in the run, so a resumed run sees what an unbroken one would.
        order = np.random.default_rng([abs(recipe.seed), state["epoch"]])
        close = self.network.has_close_negatives
        batches = epoch_batches(self._pairs, recipe.batch_size, close, order)
        starts = range(state["batch"], len(batches), team.size)
        losses = []
        self.network.train()
        title = f"Epoch {state['epoch'] + 1}"
        for start in shown(starts, title, team.leads):
            if team.leads and time.monotonic() - self._saved_at > checkpoint_seconds:
                self._save()
            began = time.process_time()
            epochs = state["epoch"] + (start + 0.5) / len(batches)
            self.network.schedule(self._optimiser, max(epochs / recipe.all_epochs, self._spent()))
            rows = batches[(start + team.rank) % len(batches)].tolist()
            losses.append(self._step(rows, f"{recipe.seed} {state['epoch']} {start + team.rank}"))
            state["batch"] = start + team.size
            state["pairs_seen"] += round(team.total(len(rows)))
            state["seconds"] += team.total(time.process_time() - began)
            if self._spent() >= 1:
                break
        return mean(losses)

    def _step(self, rows: Sequence[int], seed: str) -> float:
        chance = random.Random(seed)
        torch.manual_seed(chance.getrandbits(32))
        examples = [marshal.loads(self._example(self._pairs, row)) for row in rows]
        loss = self.network.loss(examples, chance)
        descend(self.network, [self._optimiser], loss, self.network.max_gradient_norm, self._team)
        return loss.item()

    def _spent(self) -> float:
        """The share of `--minutes` that is used."""
        minutes: float = self._state["seconds"] / 60
        return minutes / self._recipe.minutes if self._recipe.minutes else 0

    def _end_epoch(self, loss: float) -> None:
        state, scores = self._state, self.score()
        result = {"held_out_mrr": scores, "kept_epoch": state["epoch"]}
        state.update(result)
        line = f"epoch {state['epoch']}: {state['seconds'] / 60:.1f} min, loss {loss:.3f}"
        if scores:
            mrr = mean(scores.values())
            line += f", held-out MRR {mrr:.3f}"
            if self.network.keeps_best_epoch and mrr >= state.get("best_mrr", 0):
                state["best_mrr"] = mrr
                save({**result, "weights": self.network.state_dict()}, self._run / BEST)
        if state["is_finished"]:
            self._save()
        self._console.print(line)

    @torch.no_grad()
    def _mrr(self, pairs: Pairs) -> float:
        examples = [marshal.loads(self._example(pairs, row)) for row in range(len(pairs))]
        parts = [
            self.network.embed(examples[start : start + _SCORED_TOGETHER])
            for start in range(0, len(examples), _SCORED_TOGETHER)
        ]
        queries, code = (torch.cat(side).cpu() for side in zip(*parts, strict=True))
        scores = (
            row
            for some in torch.split(queries, _SCORED_TOGETHER)
            for row in (some @ code.T).numpy()
        )
        return mean_reciprocal_rank(ranks_of(row, [own]) for own, row in enumerate(scores))

    def _save(self) -> None:
        weights = {"weights": self.network.state_dict(), "optimiser": self._optimiser.state_dict()}
        save({**self._state, **weights}, self._run / CHECKPOINT)
        self._saved_at = time.monotonic()
