"""A progress bar, where there is a terminal to show it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def shown(items: Sequence[T], title: str, wanted: bool = True) -> Iterable[T]:
    console = Console(stderr=True)
    return (
        track(items, title, console=console, transient=True)
        if wanted and console.is_terminal
        else items
    )
