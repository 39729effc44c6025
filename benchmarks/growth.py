#!/usr/bin/env python3
"""Check that ten times the input costs at most twelve times the time and the memory.

Each run is `findfn search` on an empty cache. Its time is the processor's, workers included, and its
memory is the peak. What a run on next to nothing costs is taken off both, or it would hide the growth.
"""

import json
import os
import subprocess
import tempfile
import time
import tracemalloc
from itertools import cycle, islice
from pathlib import Path

import psutil

import probes
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from workspaces import unpack

FITTING = Path(__file__).parent / "fitting"
LIMIT = 12
QUERY = "retry a failed download"


def run(files: dict[str, str]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        for path, text in files.items():
            (file := Path(scratch, "project", path)).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        command = ["findfn", "search", "--workers", "1", QUERY]
        environment = {**os.environ, "FINDFN_CACHE_DIR": f"{scratch}/cache"}
        before = sum(psutil.Process().cpu_times()[2:4])
        with (
            subprocess.Popen(
                command, cwd=f"{scratch}/project", env=environment, stdout=subprocess.DEVNULL
            ) as process,
            probes.memory_samples(process.pid) as samples,
        ):
            process.wait()
        return sum(psutil.Process().cpu_times()[2:4]) - before, max(samples)


def search_cost(root: Path, texts: list[str]) -> tuple[float, float]:
    """In this process, as a start would hide it."""
    with Workspace([root], Settings()) as workspace:
        workspace.wait_until_ready()
        workspace.search(Query.parse({"query": texts[0]}))
        started = time.process_time()
        for text in texts[1:]:
            workspace.search(Query.parse({"query": text}))
        seconds = (time.process_time() - started) / len(texts[1:])
        tracemalloc.start()
        workspace.search(Query.parse({"query": texts[0]}))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds, peak / probes.MB


def main() -> int:
    root = unpack(FITTING / "scrapy.source.json").resolve()
    sources = [file.read_text() for file in sorted(root.rglob("*.py"))]
    rows = map(json.loads, (FITTING / "scrapy.jsonl").read_bytes().splitlines())
    reports = [row["query"] for row in rows if row["kind"] == "report"]

    def copies(times: int) -> list[str]:
        """Each with names of its own, so that no vector serves twice."""
        return [t.replace("def ", f"def {chr(97 + n) * 3}_") for n in range(times) for t in sources]

    def net(files: dict[str, str]) -> tuple[float, float]:
        seconds, megabytes = run(files)
        return seconds - least[0], megabytes - least[1]

    def one_file(times: int) -> dict[str, str]:
        texts = copies(times)
        return {"all.py": "".join(t for at, t in enumerate(texts) if at % len(sources) % 2)}

    def texts(size: int) -> list[str]:
        return ["\n".join(islice(cycle(reports[at:]), 200))[:size] for at in range(6)]

    least = run({"one.py": sources[-1]})
    costs = {
        "files": lambda times: net({f"{at}/a.py": text for at, text in enumerate(copies(times))}),
        "file size": lambda times: net(one_file(times)),
        "query length": lambda times: search_cost(root, texts(4900 * times)),
    }
    worst = 0.0
    with tempfile.TemporaryDirectory() as cache:
        os.environ["FINDFN_CACHE_DIR"] = cache
        for name, cost in costs.items():
            (seconds, megabytes), (more_seconds, more_megabytes) = cost(1), cost(10)
            ratios = more_seconds / seconds, more_megabytes / max(1, megabytes)
            print(
                f"{name}: {seconds:.3f} to {more_seconds:.3f} s ({ratios[0]:.1f} times), "
                f"{megabytes:.0f} to {more_megabytes:.0f} MB ({ratios[1]:.1f} times)"
            )
            worst = max(worst, *ratios)
    return int(worst > LIMIT)


if __name__ == "__main__":
    raise SystemExit(main())
