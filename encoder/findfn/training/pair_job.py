"""The call that a worker runs for a corpus."""

from typing import Any


def read_pairs(files: list[Any]) -> list[Any]:
    # A worker unpickles its first call while another thread imports numpy, and two threads that
    # import numpy at once can both fail. So this module imports nothing until it is called.
    from findfn.training.pairs import pairs_of_files

    return pairs_of_files(files)
