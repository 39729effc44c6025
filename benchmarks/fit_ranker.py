#!/usr/bin/env python3
"""Fit the ranker's weights on the queries in `fitting/`, and say what each kind of evidence adds.

Run it again after any change to the bundled model or to the evidence. It needs the train extra.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch

from findfn.index.hit import Hit
from findfn.index.ranking import SHORTLIST
from findfn.index.scorer import WEIGHTS, Scorer
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from score import is_answer
from workspaces import unpack

FITTING = Path(__file__).parent / "fitting"
FOLDS = 3
UNITS = 24
NETWORKS = 3
STEPS = 300
DECAY = 0.015


def collect() -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The evidence's names; its values and the labels by query and candidate; each query's fold."""
    names, evidence, labels, folds = [], [], [], []
    for number, source in enumerate(sorted(FITTING.glob("*.source.json"))):
        root = unpack(source).resolve()
        with Workspace([root], Settings()) as workspace:
            workspace.wait_until_ready()
            for line in (FITTING / f"{root.name}.jsonl").read_text().splitlines():
                case = json.loads(line)
                hits, columns = workspace.evidence(case["query"])
                assert len(hits) == SHORTLIST
                names = list(columns)
                evidence.append(np.array(list(columns.values()), np.float32).T)
                labels.append([is_right(hit, case, root) for hit in hits])
                folds.append(number % FOLDS)
        print(root.name, end=" ", flush=True)
    print()
    return names, np.array(evidence), np.array(labels), np.array(folds)


def is_right(hit: Hit, case: dict, root: Path) -> bool:
    location = hit.to_json(Path(hit.file).as_uri(), "utf16")
    return any(is_answer(location, answer, root) for answer in case["answers"])


def fit(names: list[str], evidence: np.ndarray, labels: np.ndarray) -> dict:
    """The mean of a few small networks, written as one."""
    answered = labels.any(1)
    evidence, right = evidence[answered], torch.from_numpy(labels[answered])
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


def reciprocal_ranks(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    top = np.take_along_axis(labels, np.argsort(-scores, axis=1, kind="stable"), 1)[:, :10]
    return top.any(1) / (top.argmax(1) + 1)


def cross_validate(
    names: list[str], evidence: np.ndarray, labels: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Each query is scored by weights that were fitted without its project."""
    scores = np.zeros(labels.shape)
    for fold in range(FOLDS):
        scorer = Scorer(fit(names, evidence[folds != fold], labels[folds != fold]))
        for row in np.flatnonzero(folds == fold):
            scores[row] = scorer(dict(zip(names, evidence[row].T, strict=True)))
    return reciprocal_ranks(scores, labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--stages", action="store_true", help="cross-validate each stage; write nothing"
    )
    args = parser.parse_args()
    names, evidence, labels, folds = collect()
    if not args.stages:
        weights = fit(names, evidence, labels)
        WEIGHTS.write_text(json.dumps(weights).replace("], ", "],\n") + "\n")
        return
    lines = (
        np.expm1(
            evidence[np.arange(len(labels)), labels.argmax(1), names.index("the method: lines")]
        )
        + 1
    )
    short = labels.any(1) & (lines <= 5)
    print(f"{len(labels)} queries, {labels.any(1).mean():.1%} with an answer in the shortlist")

    def report(stage: str, ranks: np.ndarray) -> None:
        print(
            f"{stage:26} MRR@10 {ranks.mean():.3f}, on {short.sum()} short answers {ranks[short].mean():.3f}"
        )

    report(
        "first stage", reciprocal_ranks(evidence[:, :, names.index("scores: first stage")], labels)
    )
    used: list[int] = []
    for group in dict.fromkeys(name.partition(": ")[0] for name in names):
        used += [index for index, name in enumerate(names) if name.startswith(group)]
        report(
            f"+ {group}",
            cross_validate([names[i] for i in used], evidence[:, :, used], labels, folds),
        )


if __name__ == "__main__":
    main()
