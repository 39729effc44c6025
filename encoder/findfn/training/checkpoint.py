"""The files of a run folder. They hold tensors and plain values, and name no class or module."""

from pathlib import Path
from typing import Any

import torch

from findfn.base.drafts import drafted
from findfn.base.errors import FindfnError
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
        with drafted(path) as draft:
            torch.save(value, draft)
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
        raise FindfnError(
            f"{run} is a run of findfn 0.1, which can no longer be read. Export it with "
            "findfn 0.2.1, or train again in a new folder."
        )
    recipe = Recipe(**state["recipe"])
    network = architecture_named(recipe.architecture)(recipe, state["files"])
    network.load_state_dict(state.pop("weights"))
    return network, state


def load_result(run: Path) -> tuple[Architecture, dict[str, Any]]:
    """As `load_checkpoint`, but with the weights and scores to export."""
    network, state = load_checkpoint(run)
    if (run / BEST).exists():
        best = load(run / BEST)
        network.load_state_dict(best.pop("weights"))
        state.update(best)
    return network.eval(), state
