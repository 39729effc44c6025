#!/usr/bin/env python3
"""Score a general embedding model on the benchmark queries. It needs the train extra.

The model reads each product method's path, doc and code, cut at 128 tokens. Tests and generated
code are left out, which favours it.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import torch
from transformers import AutoModel, AutoTokenizer

from findfn.base.errors import SkippedFileError
from findfn.index.files.walk import walk
from findfn.index.hit import range_json
from findfn.parsing.files import parse_file
from score import is_answer, mrr
from workspaces import unpack


def methods_of(root: Path) -> Iterator[tuple[dict, str]]:
    for file in map(Path, walk(root).files):
        path = PurePosixPath(file.relative_to(root))
        with suppress(SkippedFileError):
            parsed = parse_file(path, file.read_bytes())
            for method in () if parsed.origin else parsed.methods:
                ranges = {"range": method.range, "selectionRange": method.name_range}
                hit = {
                    "uri": file.as_uri(),
                    **{k: range_json(v, "utf16") for k, v in ranges.items()},
                }
                code = " ".join(method.code[:2000].decode(errors="replace").split())
                yield hit, f"{path} {method.container}.{method.name} {method.summary} {code}"


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a hub name or a folder")
    parser.add_argument("pooling", choices=["mean", "cls"])
    args = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModel.from_pretrained(args.model).bfloat16().eval()

    def embed(texts: list[str]) -> torch.Tensor:
        vectors = []
        for start in range(0, len(texts), 32):
            batch = tokenizer(
                texts[start : start + 32],
                padding=True,
                truncation=True,
                max_length=128,
                return_tensors="pt",
            )
            states = model(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
            vectors.append(states[:, 0] if args.pooling == "cls" else states.sum(1))
        return torch.nn.functional.normalize(torch.cat(vectors), dim=1)

    ranks = defaultdict(list)
    for source in sorted((Path(__file__).parent / "queries").glob("*.source.json")):
        root = unpack(source)
        hits, texts = zip(*sorted(methods_of(root), key=lambda method: len(method[1])), strict=True)
        cases = list(
            map(json.loads, source.with_name(f"{root.name}.jsonl").read_text().splitlines())
        )
        best = (embed([case["query"] for case in cases]) @ embed(list(texts)).T).topk(10).indices
        for case, rows in zip(cases, best.tolist(), strict=True):
            right = [
                any(is_answer(hits[row], a, case["kind"], root) for a in case["answers"])
                for row in rows
            ]
            for kind in ("all", case["kind"]):
                ranks[kind].append(right.index(True) + 1 if any(right) else None)
    print(", ".join(f"{kind} {mrr(found):.3f}" for kind, found in sorted(ranks.items())))


if __name__ == "__main__":
    main()
