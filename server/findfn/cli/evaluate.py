"""`findfn evaluate`."""

import json
from argparse import Namespace
from typing import Any

from findfn.base.logs import printable
from findfn.encoder.folder import BUNDLED
from findfn.index.query import Query
from findfn.training import evaluation
from findfn.training.data.filters import report
from findfn.training.metrics import CUTOFFS, DEPTH


def evaluate(args: Namespace) -> None:
    ranker = args.ranker or ("semantic" if args.model else "hybrid")
    # Checks both names as a search would, and spells out an alias such as `js`.
    languages = Query.parse({"query": "", "ranker": ranker, "language": args.language}).languages
    language = languages[0][0] if languages else None
    model = args.model.absolute() if args.model else BUNDLED
    # Every folder is read first, so that a bad row does not wait for a long run.
    exams = [
        evaluation.read_exam(folder, args.split, language, not args.no_filters)
        for folder in args.folders
    ]
    for folder, exam in zip(args.folders, exams, strict=True):
        result = evaluation.evaluate(exam, model, ranker, args.keep_comments)
        result = {"data": str(folder), "ranker": ranker, **result}
        print(json.dumps(result) if args.json else _text(result), flush=True)


def _text(result: dict[str, Any]) -> str:
    pool = f"queries, {result['candidates']:,} candidates, {result['ranker']} ranker"
    lines = [
        f"{result['data']}: {report(result['queries'], pool, result['dropped'])}",
        f"MRR {result['MRR']:.3f}",
        f"median FRank {result['FRank']:g}" if result["FRank"] else f"median FRank over {DEPTH:,}",
        *(
            "  ".join(f"{measure}@{k} {result[f'{measure}@{k}']:.3f}" for k in CUTOFFS)
            for measure in ("SuccessRate", "Precision")
        ),
        f"{result['methodsPerSecond']:,.0f} methods a second, {result['msPerQuery']:.1f} ms a query",
    ]
    return "\n  ".join(map(printable, lines))
