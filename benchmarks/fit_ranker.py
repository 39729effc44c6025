#!/usr/bin/env python3
"""Fit the ranker's weights on the queries in `fitting/`, and print cross-validated scores.

Run it again after any change to the bundled models or to the evidence. It needs the train extra.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from findfn.encoder.reranker import bundled_reranker
from findfn.index.hit import Hit
from findfn.index.query import Query
from findfn.index.search.cascade import WEIGHTS, Shortlist
from findfn.index.search.kinds import KindGuesser
from findfn.index.search.scorer import Scorer
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from findfn.parsing.unit import Kind
from findfn.training.metrics import mean_reciprocal_rank
from score import is_answer
from workspaces import unpack

FITTING = Path(__file__).parent / "fitting"
FOLDS = 3
UNITS = 24
NETWORKS = 5
STEPS = 300
# With more, the networks are near linear, and weigh evidence alike for every style of query.
DECAY = 0.005
GUESSER_DECAY = 0.0003


@dataclass
class Case:
    fold: int
    kind: str
    shortlist: Shortlist
    right: np.ndarray


def collect() -> list[Case]:
    cases = []
    for number, source in enumerate(sorted(FITTING.glob("*.source.json"))):
        root = unpack(source).resolve()
        with Workspace([root], Settings()) as workspace:
            workspace.wait_until_ready()
            for row in map(json.loads, (FITTING / f"{root.name}.jsonl").read_text().splitlines()):
                hits, shortlist = workspace.searcher().shortlist(Query(row["query"]))
                right = np.array([is_right(hit, row, root) for hit in hits])
                # Read now, so that the workspace can close.
                passages = list(map(shortlist.passage, range(len(hits))))
                shortlist = shortlist._replace(passage=passages.__getitem__)
                cases.append(Case(number % FOLDS, row["kind"], shortlist, right))
    return cases


def is_right(hit: Hit, case: dict, root: Path) -> bool:
    location = hit.to_json(Path(hit.file).as_uri(), "utf16")
    return any(is_answer(location, answer, case["kind"], root) for answer in case["answers"])


def fit_guesser(cases: list[Case]) -> list[list[float]]:
    """A logistic regression from the query's vector to the kind of its answer."""
    answered = [case for case in cases if case.right.any()]
    vectors = [bundled_reranker().embed_query(case.shortlist.text) for case in answered]
    inputs = functional.pad(torch.from_numpy(np.array(vectors)), (0, 1), value=1)
    kinds = torch.tensor([int(case.shortlist.kinds[case.right.argmax()]) for case in answered])
    weights = torch.zeros(inputs.shape[1], len(Kind), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = functional.cross_entropy(inputs @ weights, kinds)
        value = value + GUESSER_DECAY * weights[:-1].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach().numpy().T.astype(float).round(3).tolist()


def fit_scorer(cases: list[Case]) -> dict:
    """The mean of a few small networks, written as one."""
    answered = [case for case in cases if case.right.any()]
    names = list(cases[0].shortlist.evidence)
    columns = [list(case.shortlist.evidence.values()) for case in answered]
    evidence = np.array(columns, np.float32).swapaxes(1, 2)
    right = torch.from_numpy(np.array([case.right for case in answered]))
    mean, spread = evidence.mean((0, 1)), evidence.std((0, 1)) + 1e-3
    inputs = torch.from_numpy((evidence - mean) / spread)
    networks = (fit_network(inputs, right, seed) for seed in range(NETWORKS))
    direct, hidden, biases, outputs = zip(*networks, strict=True)
    rows = np.column_stack([mean, spread, np.mean(direct, 0), *hidden])
    return {
        "evidence": dict(zip(names, rows.astype(float).round(4).tolist(), strict=True)),
        "biases": np.concatenate(biases).astype(float).round(4).tolist(),
        "outputs": (np.concatenate(outputs) / NETWORKS).astype(float).round(4).tolist(),
    }


def fit_network(inputs: torch.Tensor, right: torch.Tensor, seed: int) -> list[np.ndarray]:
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
        kept = functional.dropout(torch.ones(len(rows), 1, size), 0.1)
        scores = batch @ direct + ((batch * kept) @ hidden + biases).tanh() @ outputs
        found = scores.log_softmax(1).masked_fill(~right[rows], -1e4).logsumexp(1)
        optimiser.zero_grad()
        (DECAY * sum(weight.square().sum() for weight in weights) - found.mean()).backward()
        optimiser.step()
    return [weight.detach().numpy() for weight in weights]


def held_out(fit: Callable, load: Callable, cases: list[Case]) -> list:
    """For each case, a model that was fitted without its project."""
    models = [load(fit([case for case in cases if case.fold != fold])) for fold in range(FOLDS)]
    return [models[case.fold] for case in cases]


def cross_validate(stage: str, cases: list[Case]) -> list[np.ndarray]:
    scorers = held_out(fit_scorer, Scorer, cases)
    scores = [scorer(case.shortlist.evidence) for scorer, case in zip(scorers, cases, strict=True)]
    report(stage, cases, [c.shortlist.order(some) for c, some in zip(cases, scores, strict=True)])
    return scores


def finalists(case: Case, scores: np.ndarray) -> Case:
    shortlist = case.shortlist
    top, evidence = shortlist.finalists(scores)
    rest = {"kinds": shortlist.kinds[top], "is_wanted": shortlist.is_wanted[top]}
    return replace(
        case, shortlist=shortlist._replace(evidence=evidence, **rest), right=case.right[top]
    )


def report(stage: str, cases: list[Case], orders: Sequence[np.ndarray]) -> None:
    ranks: dict[str, list[list[int]]] = {}
    for case, order in zip(cases, orders, strict=True):
        for kind in ("all", case.kind):
            ranks.setdefault(kind, []).append((np.flatnonzero(case.right[order[:10]]) + 1).tolist())
    figures = (f"{kind} {mean_reciprocal_rank(ranks[kind]):.3f}" for kind in sorted(ranks))
    print(f"{stage:22} MRR@10: {', '.join(figures)}", flush=True)


def report_stages(cases: list[Case]) -> None:
    names = cases[0].shortlist.evidence
    groups = list(dict.fromkeys(name.partition(": ")[0] for name in names))
    for count in range(1, len(groups)):
        used = [name for name in names if name.startswith(tuple(groups[:count]))]
        some = [
            replace(
                c,
                shortlist=c.shortlist._replace(evidence={n: c.shortlist.evidence[n] for n in used}),
            )
            for c in cases
        ]
        cross_validate(f"+ {groups[count - 1]}", some)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", action="store_true", help="also score each kind of evidence")
    args = parser.parse_args()
    cases = collect()
    share = np.mean([case.right.any() for case in cases])
    print(f"{len(cases)} queries, {share:.1%} with an answer in the shortlist", flush=True)
    weights = {"kinds": fit_guesser(cases)}
    for case, guesser in zip(cases, held_out(fit_guesser, KindGuesser, cases), strict=True):
        case.shortlist = case.shortlist.with_guess(guesser)
    report("first stage", cases, [np.arange(len(case.right)) for case in cases])
    if args.stages:
        report_stages(cases)
    last = list(map(finalists, cases, cross_validate("all evidence", cases)))
    cross_validate("+ reranker", last)
    weights |= {"shortlist": fit_scorer(cases), "finalists": fit_scorer(last)}
    WEIGHTS.write_text(json.dumps(weights).replace("], ", "],\n") + "\n")


if __name__ == "__main__":
    main()
