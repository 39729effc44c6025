"""The published measures."""

from statistics import fmean

import numpy as np
import pytest
import pytrec_eval

from findfn.training.metrics import ranks_of, summary


def test_the_metrics_are_those_of_trec_eval():
    chance = np.random.default_rng(0)
    scores = chance.normal(size=(300, 1500)).astype(np.float32)
    answers = [chance.choice(1500, chance.integers(1, 5), replace=False).tolist() for _ in scores]
    for own, right in zip(scores, answers, strict=True):
        own[right] += chance.choice([-2, 0, 2, 3])
    judged = {str(q): dict.fromkeys(map(str, right), 1) for q, right in enumerate(answers)}
    run = {
        str(q): {str(at): float(own[at]) for at in (-own).argsort()[:1000]}
        for q, own in enumerate(scores)
    }
    measures = {"recip_rank", "P.1,5,10", "success.1,5,10"}
    theirs = pytrec_eval.RelevanceEvaluator(judged, measures).evaluate(run).values()
    names = {"MRR": "recip_rank"}
    for k in (1, 5, 10):
        names |= {f"Precision@{k}": f"P_{k}", f"SuccessRate@{k}": f"success_{k}"}
    expected = {ours: fmean(query[name] for query in theirs) for ours, name in names.items()}
    firsts = [1 / query["recip_rank"] if query["recip_rank"] else np.inf for query in theirs]
    assert np.inf in firsts
    ranks = [ranks_of(*query) for query in zip(scores, answers, strict=True)]
    assert summary(ranks) == pytest.approx({**expected, "FRank": np.median(firsts)})


def test_ties_and_missing_scores_never_help():
    assert ranks_of(np.zeros(5), [0, 1]) == [4, 5]
    assert ranks_of(np.array([-np.inf, 1, np.nan]), [0, 2]) == []
    assert summary([[], [], [1]])["FRank"] is None
