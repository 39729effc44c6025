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


def is_answer(hit: dict[str, Any], answer: dict[str, Any], root: Path) -> bool:
    """True for the labelled method itself; its class or file does not count."""
    first = hit["selectionRange"]["start"]["line"] + 1
    last = hit["range"]["end"]["line"] + 1
    shared = min(last, answer["end"]) - max(first, answer["start"]) + 1
    spanned = max(last, answer["end"]) - min(first, answer["start"]) + 1
    return path_of(hit) == root / answer["path"] and shared / spanned >= 0.5


def mrr(ranks: list[int | None]) -> float:
    return statistics.fmean(1 / rank if rank else 0 for rank in ranks)


def success(ranks: list[int | None], k: int) -> float:
    return statistics.fmean(rank is not None and rank <= k for rank in ranks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="default: all")
    parser.add_argument("--queries", type=Path, default=Path(__file__).parent / "queries")
    parser.add_argument("--ranker", choices=["hybrid", "semantic", "lexical"], default="hybrid")
    parser.add_argument(
        "--misses", action="store_true", help="list queries with no answer in the top ten"
    )
    parser.add_argument("--min", type=float, default=0, help="exit 1 below this MRR@10")
    parser.add_argument("--min-intent", type=float, default=0, help="the same, for intent queries")
    args = parser.parse_args()

    by_kind: dict[str, list[int | None]] = defaultdict(list)
    for source in sorted(args.queries.glob("*.source.json")):
        name = source.name.removesuffix(".source.json")
        if args.projects and name not in args.projects:
            continue
        root = unpack(source)
        ranks, latencies = [], []
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as cache, Client(root, Path(cache)) as client:
            methods = client.wait_until_ready()["methods"]
            indexing = time.perf_counter() - started
            for line in (args.queries / f"{name}.jsonl").read_text().splitlines():
                case = json.loads(line)
                started = time.perf_counter()
                hits = client.search(case["query"], ranker=args.ranker)[:10]
                latencies.append(time.perf_counter() - started)
                right = [
                    any(is_answer(hit, a, client.root) for a in case["answers"]) for hit in hits
                ]
                rank = right.index(True) + 1 if any(right) else None
                ranks.append(rank)
                by_kind[case["kind"]].append(rank)
                if args.misses and rank is None:
                    print(f"  miss {case['id']}: {case['query']}")
        print(
            f"{name:11} {methods:6} methods  MRR@10 {mrr(ranks):.3f}  index {indexing:5.1f} s  "
            f"search median {statistics.median(latencies) * 1000:.0f} ms, worst {max(latencies) * 1000:.0f} ms",
            flush=True,
        )

    ranks = [rank for kind in by_kind.values() for rank in kind]
    kinds = ", ".join(f"{kind} {mrr(by_kind[kind]):.3f}" for kind in sorted(by_kind))
    print(
        f"{len(ranks)} queries: MRR@10 {mrr(ranks):.3f} ({kinds}), "
        f"first {success(ranks, 1):.2f}, top ten {success(ranks, 10):.2f}"
    )
    return int(mrr(ranks) < args.min or mrr(by_kind["intent"]) < args.min_intent)


if __name__ == "__main__":
    raise SystemExit(main())
