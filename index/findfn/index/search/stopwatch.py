"""How long each stage of a search takes."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self.milliseconds: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        """The time since the last lap was this stage's."""
        began, self._last = self._last, time.perf_counter()
        total = self.milliseconds.get(stage, 0) + 1000 * (self._last - began)
        self.milliseconds[stage] = round(total, 1)

    def __str__(self) -> str:
        return ", ".join(f"{stage} {time} ms" for stage, time in self.milliseconds.items())
