"""The files of a run folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from findfn.base.errors import FindfnError
from findfn.encoder.folder import VOCABULARY
from findfn.training.architectures import architecture_named
from findfn.training.architectures.base import Architecture
from findfn.training.recipe import Recipe

CHECKPOINT = "checkpoint.pt"
# The weights of the epoch that scored best on held-out pairs.
BEST = "best.pt"
# Where in the corpus each pair is.
PLACES = "places.pt"


def save(value: Any, path: Path) -> None:
    """A kill leaves the old file or the new one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".partial")
        torch.save(value, draft)
        draft.replace(path)
    except (OSError, RuntimeError) as error:
        raise FindfnError(f"cannot write {path}: {error}") from error


def load(path: Path) -> Any:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises many kinds for a damaged file.
        raise FindfnError(f"cannot read {path}: {error}") from error


def load_checkpoint(run: Path) -> tuple[Architecture, dict[str, Any]]:
    """The network with its latest weights, and the rest of the run's state."""
    state = load(run / CHECKPOINT)
    if "files" not in state:
        state = _from_first_release(state)
    recipe = Recipe(**state["recipe"])
    network = architecture_named(recipe.architecture)(recipe, state["files"])
    network.load_state_dict(state.pop("weights"))
    return network, state


def _from_first_release(old: dict[str, Any]) -> dict[str, Any]:
    """findfn 0.1 had only the CoNN, saved after whole epochs, and kept no fingerprint of the corpus."""
    recipe = Recipe("conn", **old["recipe"] | {"start_from": old["recipe"]["start_from"] or ""})
    weights = {f"networks.{name}": tensor for name, tensor in old["weights"].items()}
    pairs = sum(project["pairs"] for project in old["data"] if not project["held_out"])
    return {
        **{key: old[key] for key in ("epoch", "held_out_mrr", "optimiser") if key in old},
        "recipe": asdict(recipe),
        "corpus": None,
        "survey": {"projects": old["data"], "kinds": [], "dropped": {}},
        "files": {VOCABULARY: "\n".join(old["vocabulary"])},
        "weights": weights | {"_extra_state": old["epoch"] > recipe.table_epochs},
        "kept_epoch": old["epoch"],
        "batch": 0,
        "pairs_seen": old["epoch"] * pairs,
        "seconds": 0.0,
        "is_finished": old["epoch"] == recipe.all_epochs,
    }


def load_result(run: Path) -> tuple[Architecture, dict[str, Any]]:
    """As `load_checkpoint`, but with the weights and scores to export."""
    network, state = load_checkpoint(run)
    if (run / BEST).exists():
        best = load(run / BEST)
        network.load_state_dict(best.pop("weights"))
        state.update(best)
    return network.eval(), state
