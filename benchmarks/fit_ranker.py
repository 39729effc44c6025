#!/usr/bin/env python3
"""Fit the ranker's weights on the queries in `fitting/`, and print cross-validated scores.

Run it again after any change to the bundled model or to the evidence. It needs the train extra.
"""

import argparse
import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from findfn.encoder.folder import BUNDLED_RERANKER, ModelFolder
from findfn.encoder.reranker import Reranker
from findfn.index.hit import Hit
from findfn.index.query import Query
from findfn.index.search.evidence import gather_final
from findfn.index.search.ranking import FINALISTS
from findfn.index.search.scorer import WEIGHTS, Scorer
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from score import is_answer
from workspaces import unpack

FITTING = Path(__file__).parent / "fitting"
FOLDS = 3
UNITS = 24
NETWORKS = 3
STEPS = 300
# With more, the networks are near linear, and weigh evidence alike for every style of query.
DECAY = 0.005


@dataclass
class Case:
    """A query's shortlist."""

    fold: int
    kind: str
    text: str
    evidence: dict[str, np.ndarray]
    passages: list[tuple[int, ...]]
    right: np.ndarray


def collect() -> list[Case]:
    cases = []
    for number, source in enumerate(sorted(FITTING.glob("*.source.json"))):
        root = unpack(source).resolve()
        with Workspace([root], Settings()) as workspace:
            workspace.wait_until_ready()
            for row in map(json.loads, (FITTING / f"{root.name}.jsonl").read_text().splitlines()):
                query = Query(row["query"])
                hits, evidence, passages = workspace.searcher().shortlist(query)
                right = np.array([is_right(hit, row, root) for hit in hits])
                cases.append(
                    Case(number % FOLDS, row["kind"], query.subject, evidence, passages, right)
                )
    return cases


def is_right(hit: Hit, case: dict, root: Path) -> bool:
    location = hit.to_json(Path(hit.file).as_uri(), "utf16")
    return any(is_answer(location, answer, case["kind"], root) for answer in case["answers"])


def fit(cases: list[Case]) -> dict:
    """The mean of a few small networks, written as one."""
    answered = [case for case in cases if case.right.any()]
    names = list(cases[0].evidence)
    evidence = np.array([list(case.evidence.values()) for case in answered], np.float32).swapaxes(
        1, 2
    )
    right = torch.from_numpy(np.array([case.right for case in answered]))
    mean, spread = evidence.mean((0, 1)), evidence.std((0, 1)) + 1e-3
    inputs = torch.from_numpy((evidence - mean) / spread)
    direct, hidden, biases, outputs = zip(
        *(fit_one(inputs, right, s) for s in range(NETWORKS)), strict=True
    )
    rows = np.column_stack([mean, spread, np.mean(direct, 0), *hidden])
    return {
        "evidence": dict(zip(names, rows.astype(float).round(4).tolist(), strict=True)),
        "biases": np.concatenate(biases).astype(float).round(4).tolist(),
        "outputs": (np.concatenate(outputs) / NETWORKS).astype(float).round(4).tolist(),
    }


def fit_one(inputs: torch.Tensor, right: torch.Tensor, seed: int) -> list[np.ndarray]:
    torch.manual_seed(seed)
    size = inputs.shape[2]
    starts = [
        torch.zeros(size),
        torch.randn(size, UNITS) / size,
        torch.randn(UNITS) / 4,
        torch.randn(UNITS) / 8,
    ]
    weights = direct, hidden, biases, outputs = [start.requires_grad_() for start in starts]
    optimiser = torch.optim.Adam(weights)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / STEPS)
        rows = torch.randint(len(inputs), (128,))
        batch = inputs[rows]
        # Each query loses a few columns, so that no one piece of evidence is leaned on.
        kept = torch.nn.functional.dropout(torch.ones(len(rows), 1, size), 0.1)
        scores = batch @ direct + ((batch * kept) @ hidden + biases).tanh() @ outputs
        found = scores.log_softmax(1).masked_fill(~right[rows], -1e4).logsumexp(1)
        optimiser.zero_grad()
        (DECAY * sum(weight.square().sum() for weight in weights) - found.mean()).backward()
        optimiser.step()
    return [weight.detach().numpy() for weight in weights]


def cross_validate(cases: list[Case]) -> list[np.ndarray]:
    """Score each case with weights that were fitted without its project."""
    scorers = [Scorer(fit([case for case in cases if case.fold != fold])) for fold in range(FOLDS)]
    return [scorers[case.fold](case.evidence) for case in cases]


def finalists(cases: list[Case], scores: list[np.ndarray]) -> list[Case]:
    reranker = Reranker(ModelFolder(BUNDLED_RERANKER))
    narrowed = []
    for case, earlier in zip(cases, scores, strict=True):
        top = np.argsort(-earlier)[:FINALISTS]
        cosines = reranker.cosines(case.text, [case.passages[index] for index in top])
        evidence = gather_final(
            {k: v[top] for k, v in case.evidence.items()}, earlier[top], cosines
        )
        narrowed.append(replace(case, evidence=evidence, right=case.right[top]))
    return narrowed


def report(stage: str, cases: list[Case], scores: list[np.ndarray]) -> None:
    top = np.array(
        [case.right[np.argsort(-some)[:10]] for case, some in zip(cases, scores, strict=True)]
    )
    ranks, kinds = top.any(1) / (top.argmax(1) + 1), np.array([case.kind for case in cases])
    by_kind = ", ".join(f"{kind} {ranks[kinds == kind].mean():.3f}" for kind in np.unique(kinds))
    print(f"{stage:22} MRR@10 {ranks.mean():.3f} ({by_kind})", flush=True)


def report_stages(cases: list[Case]) -> None:
    report("first stage", cases, [case.evidence["scores: first stage"] for case in cases])
    kinds = list(dict.fromkeys(name.partition(": ")[0] for name in cases[0].evidence))
    for count in range(1, len(kinds)):
        used = tuple(kinds[:count])
        some = [
            replace(c, evidence={k: v for k, v in c.evidence.items() if k.startswith(used)})
            for c in cases
        ]
        report(f"+ {used[-1]}", some, cross_validate(some))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", action="store_true", help="also score each kind of evidence")
    args = parser.parse_args()
    cases = collect()
    print(
        f"{len(cases)} queries, {np.mean([c.right.any() for c in cases]):.1%} with an answer in the shortlist"
    )
    if args.stages:
        report_stages(cases)
    scores = cross_validate(cases)
    report("all evidence", cases, scores)
    last = finalists(cases, scores)
    report("+ reranker", last, cross_validate(last))
    weights = {"shortlist": fit(cases), "finalists": fit(last)}
    WEIGHTS.write_text(json.dumps(weights).replace("], ", "],\n") + "\n")


if __name__ == "__main__":
    main()
