"""The loop that trains a later stage of the search.

It shares the parts of `Trainer`, and not its loop: its batches and its checkpoint are its own, so
that it can use the run folder of a CoNN.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from torch import Tensor, nn
from torch.optim import Optimizer

from findfn.base.errors import FindfnError
from findfn.training.checkpoint import load, save
from findfn.training.descent import descend
from findfn.training.progress import shown

_CHECKPOINT_STEPS = 50


def run_pass(
    network: nn.Module,
    optimisers: Sequence[Optimizer],
    steps: int,
    loss_at: Callable[[int], Tensor],
    checkpoint: Path,
    max_gradient_norm: float | None = None,
) -> None:
    """Each learning rate rises to the one that its optimiser came with, and then falls to zero."""
    peaks = [[group["lr"] for group in optimiser.param_groups] for optimiser in optimisers]
    done = 0
    if checkpoint.exists():
        done, weights, *moments = load(checkpoint)
        try:
            network.load_state_dict(weights)
        except RuntimeError:
            raise FindfnError(
                f"{checkpoint} started from another model; use a new folder"
            ) from None
        for optimiser, own in zip(optimisers, moments, strict=True):
            optimiser.load_state_dict(own)
    for step in shown(range(done, steps), "Training"):
        progress = (step + 0.5) / steps
        for optimiser, rates in zip(optimisers, peaks, strict=True):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(15 * progress, 1 - progress)
        descend(network, optimisers, loss_at(step), max_gradient_norm)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            moments = [optimiser.state_dict() for optimiser in optimisers]
            save((step + 1, network.state_dict(), *moments), checkpoint)
