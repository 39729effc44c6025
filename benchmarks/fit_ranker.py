#!/usr/bin/env python3
"""Fit the ranker's weights on the queries in `fitting/`, and print cross-validated scores.

Each stage learns from what the stages before it gave with weights that never saw the query's project.
Run it again after any change to the bundled models or to the evidence. It needs the train extra.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

import numpy as np

from findfn.index.search.scoring.cascade import Cascade, Verdict
from findfn.index.search.scoring.guesser import BROAD, Guesser, vector_of
from findfn.index.search.scoring.scorer import Scorer
from findfn.index.search.scoring.weights import WEIGHTS, bundled_weights
from findfn.training.metrics import mean_reciprocal_rank
from fitting_cases import FOLDS, Case, description_cases, report_cases
from fitting_networks import Example, Fit, all_of, fit_guesser, one_of, whether
from score import calibration, separation


class Fitting:
    """One cascade's weights, fitted stage by stage."""

    def __init__(self, cases: list[Case]) -> None:
        self.cascades, self.weights = [Cascade() for _ in range(FOLDS)], {}
        self.verdicts = [
            (case, Verdict(case.shortlist, self.cascades[case.fold])) for case in cases
        ]
        share = fmean(case.right.any() for case in cases if case.kind != "absent")
        print(f"{len(cases)} queries, {share:.1%} with an answer in the shortlist", flush=True)

    def fitted(self, fit: Callable, example: Callable, is_used: Callable[[Case], object]) -> list:
        """Weights without each fold, and last with all."""
        examples = [(c.fold, example(c, verdict)) for c, verdict in self.verdicts if is_used(c)]
        return [fit([each for at, each in examples if at != fold]) for fold in range(FOLDS + 1)]

    def guesser(self) -> list:
        def example(case: Case, _: Verdict) -> tuple[np.ndarray, int]:
            kind = BROAD if is_topic(case) else case.shortlist.kinds[case.right.argmax()]
            return vector_of(case.shortlist.text), int(kind)

        *folds, weights = self.fitted(fit_guesser, example, lambda c: c.right.any() and is_whole(c))
        for cascade, each in zip(self.cascades, folds, strict=True):
            cascade.guesser = Guesser(each)
        return weights

    def stage(
        self,
        name: str,
        fit: Fit,
        example: Callable[[Case, Verdict], Example],
        is_used: Callable[[Case], object],
    ) -> None:
        *folds, self.weights[name] = self.fitted(fit, example, is_used)
        for cascade, each in zip(self.cascades, folds, strict=True):
            cascade.scorers[name] = Scorer(each)

    def evidence(self, fit: Fit) -> None:
        self.report("first stage", lambda v: -np.arange(len(v.shortlist.kinds)))
        self.stage("shortlist", fit, lambda c, v: (v.evidence, c.right), is_narrow)
        self.report("+ evidence", lambda v: v.first_scores - v.shortlist.penalties)

    def rerankers(self, fit: Fit) -> None:
        self.stage(
            "finalists", fit, lambda c, v: (v.finalist_evidence, c.right[v.finalists]), is_narrow
        )
        self.report("+ rerankers", lambda v: v.log_chances)

    def spreading(self) -> None:
        files, breadth = Fit(all_of, 0.03, units=4), Fit(whether, 0.001, units=4)
        self.stage(
            "files",
            files,
            lambda c, v: (v.file_evidence, c.right[v.files.leaders]),
            lambda c: is_topic(c) and is_whole(c),
        )
        self.stage(
            "breadth", breadth, lambda c, v: (v.breadth_evidence, np.array([is_topic(c)])), is_whole
        )
        self.report("+ spreading", lambda v: v.scores)

    def confidence(self, fit: Fit) -> None:
        def example(case: Case, verdict: Verdict) -> Example:
            top = first_ten(verdict.scores)
            return {name: c[top] for name, c in verdict.confidence_evidence.items()}, case.right[
                top
            ]

        self.stage("confidence", fit, example, lambda case: True)
        for is_small in sorted({case.is_small for case, _ in self.verdicts}):
            firsts = [
                (case.kind, verdict.confidences[at], case.right[at])
                for case, verdict in self.verdicts
                for at in first_ten(verdict.scores)[:1]
                if case.is_small == is_small
            ]
            found = [sureness for _, sureness, is_right in firsts if is_right]
            absent = [sureness for kind, sureness, _ in firsts if kind == "absent"]
            print(f"confidence{' in a few files' * is_small}: auc {separation(found, absent):.3f}")
            print(calibration([(sureness, is_right) for _, sureness, is_right in firsts]))

    def report(self, stage: str, scores_of: Callable[[Verdict], np.ndarray]) -> None:
        ranks, shares = defaultdict(list), defaultdict(list)
        for case, verdict in self.verdicts:
            if case.kind != "absent" and is_whole(case):
                top = first_ten(scores_of(verdict))
                for kind in (case.kind, *["all"] * is_narrow(case)):
                    ranks[kind].append((np.flatnonzero(case.right[top]) + 1).tolist())
                shares[case.kind].append(case.found[:, top].any(1).mean())
        figures = [f"{kind} {mean_reciprocal_rank(ranks[kind]):.3f}" for kind in sorted(ranks)]
        figures += [
            f"{kind} answers in ten {fmean(shares[kind]):.3f}"
            for kind in ("topic", "report", "untitled")
            if kind in shares
        ]
        print(f"{stage:12} MRR@10: {', '.join(figures)}", flush=True)


def is_whole(case: Case) -> bool:
    return not case.is_small


def is_topic(case: Case) -> bool:
    return case.kind == "topic"


def is_narrow(case: Case) -> bool:
    return is_whole(case) and case.kind not in ("topic", "absent")


def first_ten(scores: np.ndarray) -> np.ndarray:
    return (-scores).argsort(stable=True)[:10]


def save(**sections: object) -> None:
    weights = json.loads(WEIGHTS.read_bytes()) | sections
    WEIGHTS.write_text(json.dumps(weights).replace("], ", "],\n") + "\n")
    bundled_weights.cache_clear()


def fit_descriptions(cases: list[Case]) -> Fitting:
    fitting = Fitting(cases)
    guesser = fitting.guesser()
    fitting.evidence(Fit(one_of, 0.003, networks=4))
    fitting.rerankers(Fit(one_of))
    fitting.spreading()
    fitting.confidence(Fit(whether, 0.002, units=12))
    examples = defaultdict(list)
    for plain, right in (each for case in cases for each in case.plain if len(each[1])):
        examples[plain.ranker].append((plain.confidence_evidence, right))
    fit = Fit(whether, 0.002, networks=1, units=4)
    plain = {ranker: fit(own) for ranker, own in examples.items()}
    save(guesser=guesser, descriptions=fitting.weights, plain=plain)
    return fitting


def fit_reports(cases: list[Case]) -> Fitting:
    """Their evidence holds scores by the weights for descriptions, so those are fitted first."""
    fitting = Fitting(cases)
    fitting.evidence(Fit(all_of, 0.02, units=8))
    fitting.confidence(Fit(whether, 0.01, units=4))
    save(reports=fitting.weights)
    return fitting


if __name__ == "__main__":
    fit_descriptions(list(description_cases()))
    fit_reports(list(report_cases()))
