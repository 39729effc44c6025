"""The pairs of a corpus, left on disk: memory holds only where each one is."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.base.checksums import sha256_of
from findfn.base.errors import FindfnError
from findfn.training.data import beir, codesearchnet
from findfn.training.data.corpus import is_new, project_files, read_pair, read_project
from findfn.training.data.pairs import Pair
from findfn.training.data.rows import row_at

# The most pairs of a held-out project that are scored after each epoch.
_SCORED = 10_000


@dataclass
class Survey:
    """What one pass over a corpus found, in types that a checkpoint can hold."""

    # For each file: `name`, `version`, `licence`, `held_out`, and the number of `pairs`.
    projects: list[dict[str, Any]] = field(default_factory=list)
    # The kind of each group. A group is the pairs of one kind from one repository.
    kinds: list[str] = field(default_factory=list)
    # How many pairs were left out, by reason.
    dropped: dict[str, int] = field(default_factory=dict)


class Pairs:
    # The most pairs that vocabularies and other statistics are taken from.
    SAMPLE = 500_000

    def __init__(
        self, places: NDArray[np.int64], read: Callable[[int, int], Pair], kinds: list[str]
    ) -> None:
        """A place is a file's number, an offset in it, and a group."""
        self._places, self._read, self._kinds = places, read, kinds

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, row: int) -> Pair:
        return self._read(*self._places[row, :2].tolist())

    def sample(self, most: int = SAMPLE) -> Iterator[Pair]:
        """All, or as many as may be, evenly spread. Those of one project come together."""
        rows = np.linspace(0, len(self) - 1, min(most, len(self))).round().astype(int)
        return map(self.__getitem__, rows.tolist())

    def groups(self) -> list[tuple[str, NDArray[np.intp]]]:
        """The kind and the rows of each group."""
        order = self._places[:, 2].argsort(kind="stable")
        groups, starts = np.unique(self._places[order, 2], return_index=True)
        kinds = (self._kinds[group] for group in groups)
        return list(zip(kinds, np.split(order, starts[1:]), strict=True))

    def by_file(self) -> dict[int, "Pairs"]:
        files = self._places[:, 0]
        return {int(file): self._where(files == file) for file in np.unique(files)}

    def to_score(self) -> "Pairs":
        """The doc sentences, if there are any, up to a limit."""
        documented = self._where(np.array(self._kinds)[self._places[:, 2]] == "doc") or self
        return documented._where(slice(None, None, -(-len(documented) // _SCORED)))

    def _where(self, chosen: NDArray[np.bool_] | slice) -> "Pairs":
        return Pairs(self._places[chosen], self._read, self._kinds)

    def split(self, held_out: list[bool]) -> tuple["Pairs", "Pairs"]:
        is_held_out = np.array(held_out)[self._places[:, 0]]
        return self._where(~is_held_out), self._where(is_held_out)


class Corpus:
    """A folder that `findfn train corpus` wrote, or one with the published `train.jsonl`."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise FindfnError(f"{folder} is not a folder")
        if beir.is_beir(folder):
            raise FindfnError(f"{folder} is in the BEIR layout, which only `findfn evaluate` reads")
        self._folder = folder
        self._is_published = codesearchnet.is_training_folder(folder)
        self._files = (
            codesearchnet.training_files(folder) if self._is_published else project_files(folder)
        )

    def fingerprint(self) -> str:
        checksums = "".join(map(sha256_of, self._files))
        return hashlib.sha256(bytes.fromhex(checksums)).hexdigest()

    def survey(self) -> tuple[Survey, NDArray[np.int64]]:
        """Checks every row, and gives the places of those to keep."""
        survey, places = Survey(), array("q")
        groups: dict[tuple[str, str], int] = {}
        dropped: Counter[str] = Counter()
        seen: set[int] = set()
        for number, path in enumerate(self._files):
            before = len(places)
            if self._is_published:
                header = codesearchnet.header(path)
                found = codesearchnet.kept_rows(path, dropped)
            else:
                header, pairs = read_project(path)
                found = _new_pairs(path.stem, pairs, seen, dropped)
            for offset, group in found:
                places.extend((number, offset, groups.setdefault(group, len(groups))))
            survey.projects.append({**header, "pairs": (len(places) - before) // 3})
        survey.kinds, survey.dropped = [kind for _, kind in groups], dict(dropped)
        if not any(project["pairs"] for project in survey.projects if not project["held_out"]):
            reasons = "".join(f"; {reason}: {count:,}" for reason, count in dropped.items())
            raise FindfnError(f"{self._folder} holds no documented code to train on{reasons}")
        return survey, np.frombuffer(places, np.int64).reshape(-1, 3)

    def pairs(self, survey: Survey, places: NDArray[np.int64]) -> tuple[Pairs, dict[str, Pairs]]:
        """Those to train on, and those to score by the name of their project."""
        held_out = [project["held_out"] for project in survey.projects]
        training, rest = Pairs(places, self._read, survey.kinds).split(held_out)
        names = [project["name"] for project in survey.projects]
        return training, {names[file]: own.to_score() for file, own in rest.by_file().items()}

    def _read(self, file: int, offset: int) -> Pair:
        path = self._files[file]
        row = row_at(path, offset)
        return codesearchnet.read_pair(row, path) if self._is_published else read_pair(row)


def _new_pairs(
    project: str, pairs: Iterator[tuple[int, Pair]], seen: set[int], dropped: Counter[str]
) -> Iterator[tuple[int, tuple[str, str]]]:
    for offset, pair in pairs:
        if is_new(pair, seen):
            yield offset, (project, pair.kind)
        else:
            dropped["repeated"] += 1
