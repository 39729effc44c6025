"""The device to train on, and the other processes that `torchrun` started."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import distributed, nn

# The other processes wait while the first reads the corpus or scores an epoch.
_PATIENCE = timedelta(days=1)


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device("cpu")


def low_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Compute in bfloat16 where the hardware has it. Emulating it is slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and is_native)


class Team:
    """The processes of a run. Without `torchrun` there is one."""

    def __init__(self) -> None:
        self.device = best_device()
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if self.size > 1 else 0
        self.leads = self.rank == 0
        # Adam's moments for rare words decay into denormal numbers, on which a CPU can crawl.
        torch.set_flush_denormal(True)
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
        if self.size > 1:
            backend = distributed.get_default_backend_for_device(self.device)
            distributed.init_process_group(backend, timeout=_PATIENCE)

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        if not self.leads:
            distributed.barrier()
        yield
        if self.leads and self.size > 1:
            distributed.barrier()

    def total(self, value: float) -> float:
        if self.size == 1:
            return value
        values = torch.tensor(value, device=self.device)
        distributed.all_reduce(values)
        return values.item()

    def average_gradients(self, module: nn.Module) -> None:
        # Not DistributedDataParallel, which cannot follow weights that freeze during a run.
        if self.size > 1:
            for parameter in module.parameters():
                if parameter.grad is not None:
                    distributed.all_reduce(parameter.grad.div_(self.size))

    def part(self) -> None:
        if self.size > 1:
            distributed.barrier()
            distributed.destroy_process_group()
