#!/usr/bin/env python3
"""Train each architecture on the data of systems_data.py, and print the table of docs/systems.md.

Runs resume, and what has been measured is kept in FOLDER, so it may be stopped and run again.
"""

import argparse
import json
import subprocess
from pathlib import Path
from statistics import fmean

from findfn.training.checkpoint import CHECKPOINT, load
from systems_data import TEST

SMALL_ENCODER = ["--start-from", "sentence-transformers/all-MiniLM-L6-v2"]
TRAINED = {
    "nbow": ("NBoW", ["--minutes", "20"]),
    "cnn": ("CNN", ["--minutes", "20"]),
    "birnn": ("BiRNN", ["--minutes", "20"]),
    "selfatt": ("SelfAtt", ["--minutes", "20"]),
    "codenn": ("CODEnn", ["--minutes", "60"]),
    "codebert": ("MiniLM, data flow off", ["--minutes", "20", *SMALL_ENCODER]),
    "graphcodebert": ("MiniLM, data flow on", ["--minutes", "20", *SMALL_ENCODER]),
    "conn": ("Our CoNN, on this corpus", []),
}
BUNDLED = {
    "lexical": "BM25",
    "codehow": "CodeHow",
    "semantic": "Our bundled CoNN",
    "hybrid": "Our default",
}


def findfn(*arguments):
    command = ["findfn", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(results, data, *options):
    """One line of JSON for each data set. Those that `results` holds already are not run again."""
    results.touch()
    for folder in data[len(results.read_text().splitlines()) :]:
        line = findfn("evaluate", folder, "--json", "--no-filters", *options)
        results.write_text(results.read_text() + line)
    rows = [json.loads(line) for line in results.read_text().splitlines()]
    scores = [row["MRR"] for row in rows]
    scores.insert(len(TEST), fmean(scores[: len(TEST)]))
    return [
        *(f"{score:.3f}" for score in scores),
        f"{1 / fmean(1 / row['methodsPerSecond'] for row in rows):,.0f}",
        f"{fmean(row['msPerQuery'] for row in rows):.1f}",
    ]


def trained_row(folder, architecture, data, train):
    title, options = TRAINED[architecture]
    run = folder / "runs" / architecture
    if train:
        findfn("train", "fit", folder / "corpus", run, "--architecture", architecture, *options)
    state = load(run / CHECKPOINT)
    model = folder / "models" / f"{architecture}-{state['pairs_seen']}"
    if not model.exists():
        findfn("train", "export", run, model)
    cells = measure(model.with_suffix(".jsonl"), data, "--model", model)
    return [title, f"{state['seconds'] / 60:.1f}", f"{state['pairs_seen']:,}", *cells]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("ruby", type=Path, metavar="CSN_RUBY_VALID", help="in the BEIR layout")
    parser.add_argument("--only", nargs="+", choices=[*TRAINED, *BUNDLED], help="these rows")
    parser.add_argument("--no-training", action="store_true", help="score the runs as they stand")
    args = parser.parse_args()
    data = [*(args.folder / language for language in TEST), args.ruby]
    (args.folder / "models").mkdir(exist_ok=True)
    heads = "System|Minutes|Pairs read|Ruby|JavaScript|Go|Python|Java|PHP|Mean|CSN Ruby|Methods/s|ms/query"
    print(f"| {heads.replace('|', ' | ')} |\n|---|{'--:|' * heads.count('|')}")
    for name in args.only or [*TRAINED, *BUNDLED]:
        if name in TRAINED:
            row = trained_row(args.folder, name, data, not args.no_training)
        else:
            results = args.folder / "models" / f"{name}.jsonl"
            row = [BUNDLED[name], "", "", *measure(results, data, "--ranker", name)]
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
