"""`findfn train tune`: fine-tune a CoNN on the docs of one workspace."""

import random
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from findfn.base.errors import FindfnError
from findfn.base.pool import Pool, default_size
from findfn.encoder.folder import require_empty
from findfn.training.data.corpus import Project, collect_pairs, write_project
from findfn.training.data.pairs import Pair
from findfn.training.data.sources import folder_files
from findfn.training.export import export
from findfn.training.recipe import Recipe
from findfn.training.trainer import Trainer

_HELD_OUT_SHARE = 0.2
FEWEST_DOCS = 50


class Outcome(NamedTuple):
    trained_pairs: int
    held_out_docs: int
    mrr_before: float
    mrr_after: float


def tune(workspace: Path, model: Path, recipe: Recipe) -> Outcome:
    require_empty(model)
    if not workspace.is_dir():
        raise FindfnError(f"{workspace} is not a folder")
    with closing(Pool(default_size())) as pool:
        pairs = collect_pairs(folder_files(workspace.resolve()), (), {}, pool)
    docs = [pair for pair in pairs if pair.kind == "doc"]
    if len(docs) < FEWEST_DOCS or len({pair.path for pair in docs}) < 2:
        raise FindfnError(
            f"fine-tuning needs {FEWEST_DOCS} documented methods in two files or more, "
            f"outside tests; {workspace} has {len(docs)}"
        )
    hidden = _held_out_files(docs, recipe.seed)
    trained = [pair for pair in pairs if pair.path not in hidden]
    scored = [pair for pair in docs if pair.path in hidden]
    with tempfile.TemporaryDirectory() as scratch:
        corpus, run = Path(scratch, "corpus"), Path(scratch, "run")
        write_project(corpus, Project("trained files", "", "", False, trained))
        write_project(corpus, Project("held-out files", "", "", True, scored))
        trainer = Trainer(corpus, run, recipe)
        (before,) = trainer.score().values()
        trainer.fit()
        (after,) = trainer.score().values()
        export(run, model)
    return Outcome(len(trained), len(scored), before, after)


def _held_out_files(docs: list[Pair], seed: int) -> set[str]:
    """Whole files, since methods that stand together are often near copies."""
    files = sorted({pair.path for pair in docs})
    return set(random.Random(seed).sample(files, max(1, round(_HELD_OUT_SHARE * len(files)))))
