#!/usr/bin/env python3
"""Score `findfn serve` (from PATH) on labelled queries about real projects."""

import argparse
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from client import Client, path_of
from workspaces import unpack

Json = dict[str, Any]

# A hit this short shows its answer without a search inside it.
GLANCE_LINES = 30
NEAR = 0.1


def is_answer(hit: Json, answer: Json, kind: str, root: Path) -> bool:
    """The labelled code itself counts, and its class or file does not. A `topic` asks for files."""
    if path_of(hit) != root / answer["path"]:
        return False
    if kind == "topic":
        return True
    first, last = hit["selectionRange"]["start"]["line"] + 1, hit["range"]["end"]["line"] + 1
    start, end = answer["start"], answer["end"]
    shared, spanned = min(last, end) - max(first, start) + 1, max(last, end) - min(first, start) + 1
    if shared / spanned >= 0.5 or first == start:
        return True
    if start <= first and last <= end:
        # A part of a function or of a script will do. A method does not stand for its class.
        return kind != "beyond" or answer["name"].startswith("<")
    is_around = first <= start and end <= last
    is_shown = last - first < GLANCE_LINES or start <= hit.get("matchLine", -1) + 1 <= end
    return kind == "beyond" and is_around and is_shown


def mrr(ranks: list[int | None]) -> float:
    return statistics.fmean(1 / rank if rank else 0 for rank in ranks)


def separation(found: list[float], absent: list[float]) -> float:
    """AUC: how often a right first hit is surer than the first hit for a thing that is not there."""
    return statistics.fmean((a > b) + (a == b) / 2 for a in found for b in absent)


def calibration(firsts: list[tuple[float, bool]]) -> str:
    """From each first hit's confidence, and whether it is right."""
    bands = {middle: rights_near(firsts, middle) for middle in (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)}
    return "right first hits by confidence: " + ", ".join(
        f"near {middle} {statistics.fmean(rights):.0%} of {len(rights)}"
        for middle, rights in bands.items()
        if rights
    )


def rights_near(firsts: list[tuple[float, bool]], confidence: float) -> list[bool]:
    return [is_right for sureness, is_right in firsts if abs(sureness - confidence) <= NEAR]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="default: all")
    parser.add_argument("--queries", type=Path, default=Path(__file__).parent / "queries")
    parser.add_argument("--ranker", default="hybrid")
    parser.add_argument(
        "--misses", action="store_true", help="list queries with no answer in the top ten"
    )
    parser.add_argument(
        "--min",
        nargs="*",
        default=[],
        metavar="FIGURE=VALUE",
        help="exit 1 below any, as in all=0.7 intent=0.5",
    )
    args = parser.parse_args()

    by_kind: dict[str, list[int | None]] = defaultdict(list)
    found, absent, topic_files, firsts = [], [], [], []
    for source in sorted(args.queries.glob("*.source.json")):
        name = source.name.removesuffix(".source.json")
        if args.projects and name not in args.projects:
            continue
        root = unpack(source)
        ranks, latencies = [], []
        with tempfile.TemporaryDirectory() as cache, Client(root, Path(cache)) as client:
            client.wait_until_ready()
            for line in (args.queries / f"{name}.jsonl").read_text().splitlines():
                case = json.loads(line)
                started = time.perf_counter()
                hits = client.search(case["query"], ranker=args.ranker)[:10]
                latencies.append(time.perf_counter() - started)
                sureness = hits[0].get("confidence", hits[0]["score"]) if hits else float("-inf")
                if case["kind"] == "absent":
                    absent.append(sureness)
                    firsts.append((sureness, False))
                    continue
                right = [
                    any(is_answer(h, a, case["kind"], client.root) for a in case["answers"])
                    for h in hits
                ]
                rank = right.index(True) + 1 if any(right) else None
                ranks.append(rank)
                firsts.append((sureness, rank == 1))
                by_kind[case["kind"]].append(rank)
                if case["kind"] == "topic":
                    shown = {path_of(hit) for hit in hits}
                    topic_files.append(
                        statistics.fmean(client.root / a["path"] in shown for a in case["answers"])
                    )
                if rank == 1 and case["kind"] != "symbol":
                    found.append(sureness)
                if args.misses and rank is None:
                    print(f"  miss {case['id']}: {case['query']}")
        print(
            f"{name:12} MRR@10 {mrr(ranks):.3f}  search median {statistics.median(latencies) * 1000:.0f} ms",
            flush=True,
        )

    ranks = [rank for kind in by_kind.values() for rank in kind]
    figures = {"all": mrr(ranks)} | {kind: mrr(by_kind[kind]) for kind in sorted(by_kind)}
    figures["top-ten"] = statistics.fmean(rank is not None for rank in ranks)
    if topic_files:
        figures["topic-files"] = statistics.fmean(topic_files)
    if absent:
        figures["auc"] = separation(found, absent)
    if sure := rights_near(firsts, 0.8):
        figures["right-at-0.8"] = statistics.fmean(sure)
    print(calibration(firsts))
    print(
        f"{len(ranks)} queries: "
        + ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
    )
    wanted = (item.split("=") for item in args.min)
    return int(any(figures[name] < float(value) for name, value in wanted))


if __name__ == "__main__":
    raise SystemExit(main())
