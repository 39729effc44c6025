#!/usr/bin/env python3
"""Score `findfn serve` (from PATH) on real people's web queries for Python functions.

The data is CoSQA's retrieval set (Huang et al., 2021) in the BEIR layout: `corpus.jsonl`,
`queries.jsonl` and `qrels.tsv`. Each function is written out as a file of its own.
"""

import argparse
import json
import tempfile
from pathlib import Path

from client import Client, path_of
from score import mrr


def read_texts(file: Path) -> dict[str, str]:
    return {row["_id"]: row["text"] for row in map(json.loads, file.read_bytes().splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    functions, queries = read_texts(data / "corpus.jsonl"), read_texts(data / "queries.jsonl")
    answers = dict(
        line.split("\t")[:2] for line in (data / "qrels.tsv").read_text().splitlines()[1:]
    )
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as cache:
        for name, source in functions.items():
            Path(root, f"{name}.py").write_text(source, "utf-8")
        with Client(Path(root), Path(cache)) as client:
            client.wait_until_ready()
            for ranker in ("hybrid", "semantic", "lexical"):
                ranks = []
                for query, answer in answers.items():
                    hits = client.search(queries[query], limit=200, ranker=ranker)
                    files = [path_of(hit).stem for hit in hits]
                    ranks.append(files.index(answer) + 1 if answer in files else None)
                top_ten = [rank if rank and rank <= 10 else None for rank in ranks]
                print(f"{ranker:9} MRR {mrr(ranks):.3f}, MRR@10 {mrr(top_ten):.3f}")


if __name__ == "__main__":
    main()
