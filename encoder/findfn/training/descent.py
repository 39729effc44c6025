"""What every training loop does with a batch's loss."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from findfn.training.machine import Team


def descend(
    network: nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    loss: Tensor,
    max_gradient_norm: float | None,
    team: Team | None = None,
) -> None:
    """One step of each optimiser, on the mean of the team's gradients."""
    network.zero_grad()
    torch.autograd.backward(loss)
    if team:
        team.average_gradients(network)
    if max_gradient_norm:
        nn.utils.clip_grad_norm_(network.parameters(), max_gradient_norm)
    for optimiser in optimisers:
        optimiser.step()
