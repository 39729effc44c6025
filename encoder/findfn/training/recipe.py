"""The options of a training run."""

import math
from dataclasses import dataclass

from findfn.base.errors import FindfnError
from findfn.index.settings import whole_number

_LIMITS = {
    # The index stores a word's id in 16 bits.
    "vocabulary": (100, 65_535),
    "dimension": (8, 4096),
    "batch_size": (8, 65_536),
    "epochs": (1, 10_000),
    "table_epochs": (1, 10_000),
    "lstm_epochs": (0, 10_000),
}


@dataclass(frozen=True)
class Recipe:
    """An option that the architecture does not take stays empty."""

    architecture: str
    vocabulary: int = 0
    dimension: int = 0
    batch_size: int = 0
    epochs: int = 0
    table_epochs: int = 0
    lstm_epochs: int = 0
    learning_rate: float = 0
    start_from: str = ""
    # Of processor time. Training ends when these or the epochs run out.
    minutes: float = 0
    seed: int = 0

    @property
    def all_epochs(self) -> int:
        return self.epochs + self.table_epochs + self.lstm_epochs


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def check_option(option: str, value: object) -> None:
    if option in _LIMITS:
        whole_number(value, flag(option), *_LIMITS[option])
    elif option in ("minutes", "learning_rate") and not (
        isinstance(value, int | float) and 0 < value < math.inf
    ):
        raise FindfnError(f"{flag(option)} must be a number above 0")
