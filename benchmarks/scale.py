#!/usr/bin/env python3
"""Measure time and memory from tmux to the Linux kernel, beside semble, and check the targets.

It needs the `bench` extra. On two cores Linux takes about 12 minutes, and the rest as long. Finished
workspaces are kept in the results file, so a second run goes on from there.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import tree_sitter

import probes
from client import Client, path_of
from findfn.encoder.folder import BUNDLED
from findfn.index.files.walk import walk
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from scale_report import Figures, check_targets, plot
from speed import QUERIES, timed
from workspaces import HOME, linux, unpack

SEMBLE = ["semble==0.7.0", "tokenizers<1"]
WORKSPACES = ("tmux", "django", "linux/fs", "linux/drivers/net", "linux")
# Those that have targets, with a file of about 20 kB to edit.
IN_FULL = {"django": "django/db/models/deletion.py", "linux": "fs/stat.c"}
WITH_SEMBLE = WORKSPACES[:3]
ALL_QUERIES = [
    json.loads(line)["query"]
    for file in sorted(QUERIES.glob("*.jsonl"))
    for line in file.read_text().splitlines()
]
RECALL_QUERIES = ALL_QUERIES[::4]
FILES_IN_A_FLOOR = 8000


def root_of(name: str) -> Path:
    project, _, folder = name.partition("/")
    return linux() / folder if project == "linux" else unpack(QUERIES / f"{name}.source.json")


def floor(root: Path, language: str, suffixes: tuple[str, ...]) -> float:
    """One thread reads and parses the files. Those too large to be indexed are left out.

    Of a large tree it times an even sample by size, and scales that by the bytes.
    """
    grammar = tree_sitter.Language(resolve_name(f"tree_sitter_{language}:language")())
    parser, largest = tree_sitter.Parser(grammar), Settings().max_file_size
    sizes = {file: stamp[0] for file, stamp in walk(root).files.items() if file.endswith(suffixes)}
    files = sorted((size, file) for file, size in sizes.items() if size <= largest)
    step = len(files) // FILES_IN_A_FLOOR + 1
    sample, total = files[step // 2 :: step], 0.0
    for _, file in sample:
        # The first reading is not counted, so that a cold disk does not raise the floor.
        Path(file).read_bytes()
        total += timed(lambda file=file: parser.parse(Path(file).read_bytes()))
    return total * sum(size for size, _ in files) / sum(size for size, _ in sample)


def run(command: list[str | Path], root: Path, **variables: str | Path) -> None:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)


def first_session(root: Path, cache: Path, edited: str | None) -> Figures:
    started = time.perf_counter()
    with Client(root, cache) as client, probes.memory_samples(client.process.pid) as samples:
        while not client.status()["methods"] or not client.search(ALL_QUERIES[0]):
            time.sleep(0.05)
        figures = {"first results s": time.perf_counter() - started}
        status = client.wait_until_ready(3600)
        figures |= {name: status[name] for name in ("methods", "units")}
        figures["cold s"] = time.perf_counter() - started
        if edited:
            times = probes.search_times(client, RECALL_QUERIES)
            figures["search ms, graph filling"] = statistics.median(times)
            figures["p95 ms, graph filling"] = probes.p95(times)
            figures["save ms, graph filling"] = probes.save_time(client, root / edited)
            probes.wait_for_none(client, "graphPending", 1)
            figures["graph full s"] = time.perf_counter() - started
            # It shares the idle work with the server, which ends that sooner.
            run(["findfn", "index"], root, FINDFN_CACHE_DIR=cache)
            probes.wait_for_none(client, "idlePending", 1)
            probes.search_times(client, RECALL_QUERIES)
            figures["idle PSS MB, after a first index"] = probes.idle(client.process.pid)[
                "idle PSS MB"
            ]
        return figures | {"peak MB": max(samples)}


def second_session(root: Path, cache: Path, edited: str | None) -> Figures:
    started = time.perf_counter()
    with Client(root, cache) as client:
        assert client.search(ALL_QUERIES[0])
        figures = {"first answer s": time.perf_counter() - started}
        client.wait_until_ready()
        figures["warm s"] = time.perf_counter() - started
        if not edited:
            return figures
        probes.wait_for_none(client, "idlePending")
        times = probes.search_times(client, ALL_QUERIES)
        semantic = probes.search_times(client, ALL_QUERIES, ranker="semantic")
        found = [client.search(query, ranker="semantic") for query in RECALL_QUERIES]
        figures |= {
            "search ms": statistics.median(times),
            "p95 ms": probes.p95(times),
            "semantic ms": statistics.median(semantic),
            "save ms": probes.save_time(client, root / edited),
            "save ms, lexical": probes.save_time(client, root / edited, ranker="lexical"),
        }
        figures |= probes.idle(client.process.pid)
    return figures | {"recall@10": recall(root, cache, found)}


def recall(root: Path, cache: Path, found: list[list[dict]]) -> float:
    """The share of the exact best ten that the server found through its graph."""
    os.environ["FINDFN_CACHE_DIR"] = str(cache)
    shares = []
    with Workspace([root], Settings(), fill_graph=False) as scanned:
        scanned.wait_until_ready()
        for query, hits in zip(RECALL_QUERIES, found, strict=True):
            places = {(str(path_of(hit)), hit["range"]["start"]["line"]) for hit in hits}
            exact = scanned.search(Query.parse({"query": query, "ranker": "semantic"}))
            shares += [(hit.file, hit.unit.range.start.line) in places for hit in exact]
    return statistics.mean(shares)


def without_graph(root: Path, cache: Path) -> float:
    """The peak memory of another process that opens the index and searches it."""
    command = ["findfn", "search", "--", ALL_QUERIES[0]]
    environment = {**os.environ, "FINDFN_CACHE_DIR": str(cache)}
    with (
        subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.DEVNULL) as process,
        probes.memory_samples(process.pid) as samples,
    ):
        process.wait()
    return max(samples)


def shell_search(program: str | Path, root: Path, **variables: str | Path) -> float:
    commands = ([program, "search", "--", query] for query in ALL_QUERIES[:7])
    return statistics.median(timed(partial(run, each, root, **variables)) for each in commands)


def search_during_crawl(root: Path) -> float:
    """The median of searches a tenth of a second apart, once there is something to find."""
    times = []
    with tempfile.TemporaryDirectory() as cache, Client(root, Path(cache)) as client:
        while (status := client.status())["state"] == "indexing":
            if status["methods"]:
                times += probes.search_times(client, [ALL_QUERIES[len(times) % len(ALL_QUERIES)]])
            time.sleep(0.1)
    return statistics.median(times)


def semble(root: Path) -> Figures:
    python = HOME / "semble" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *SEMBLE], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        command = [python, "-P", Path(__file__).with_name("peer.py"), root, BUNDLED, scratch]
        report = subprocess.check_output(command, input=json.dumps(ALL_QUERIES), text=True)
        figures, program = json.loads(report), python.with_name("semble")
        own = {"SEMBLE_CACHE_LOCATION": f"{scratch}/cache", "SEMBLE_MODEL_NAME": f"{scratch}/model"}
        figures["first command s"] = timed(lambda: run([program, "search", "any"], root, **own))
        figures["shell search s"] = shell_search(program, root, **own)
    return {f"semble {name}": value for name, value in figures.items()}


def measure(name: str, cache: Path, is_warm: bool) -> Figures:
    root, edited = root_of(name).resolve(), IN_FULL.get(name)
    kind = ("python", (".py",)) if name == "django" else ("c", (".c", ".h"))
    figures = {"floor s": floor(root, *kind)}
    if is_warm:
        run(["findfn", "index"], root, FINDFN_CACHE_DIR=cache)
    else:
        shutil.rmtree(cache, ignore_errors=True)
        figures |= first_session(root, cache, edited)
    figures |= second_session(root, cache, edited)
    figures["shell search s"] = shell_search("findfn", root, FINDFN_CACHE_DIR=cache)
    figures["second process MB"] = without_graph(root, cache)
    figures["cache MB"] = sum(file.stat().st_size for file in cache.glob("*/*")) / probes.MB
    if is_warm:
        return figures
    if name == "django":
        figures["search ms, crawling"] = search_during_crawl(root)
    return figures | (semble(root) if name in WITH_SEMBLE else {})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=WORKSPACES, help="measure this again")
    parser.add_argument("--results", type=Path, default=HOME / "scale.json")
    parser.add_argument("--plot", type=Path, default=HOME / "scale.png")
    parser.add_argument("--cache", type=Path, help="keep each workspace's cache in this folder")
    parser.add_argument(
        "--warm", action="store_true", help="use those caches, and keep the other figures"
    )
    args = parser.parse_args()
    results = json.loads(args.results.read_text()) if args.results.exists() else {}
    HOME.mkdir(parents=True, exist_ok=True)
    for name in args.only or [name for name in WORKSPACES if name not in results]:
        if args.warm and not (args.cache and name in results):
            parser.error(f"--warm needs --cache, and an earlier result for {name}")
        with tempfile.TemporaryDirectory(dir=HOME) as scratch:
            cache = Path(args.cache or scratch, f"scale-{name.replace('/', '-')}").absolute()
            earlier = results[name] if args.warm else {}
            results[name] = earlier | measure(name, cache, args.warm)
        args.results.write_text(json.dumps(results, indent=2))
    for name, figures in results.items():
        print(f"{name}: " + ", ".join(f"{key} {value:.4g}" for key, value in figures.items()))
    plot(results, args.plot)
    return 0 if check_targets(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
