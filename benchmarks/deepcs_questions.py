#!/usr/bin/env python3
"""Ask DeepCS's 50 questions of the JDK and some Java libraries, and print docs/systems.md's tables.

Each step is kept in FOLDER, so it may be stopped and run again. If a top ten holds a method that
has no judgement, FOLDER/unjudged.jsonl is written instead. It does not tell the system or the rank.
Judge each of its rows, and add them to deepcs_judgements.tsv.
"""

import argparse
import json
import os
import random
from contextlib import closing
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from findfn.base.drafts import drafted
from findfn.base.pool import Pool
from findfn.encoder.folder import BUNDLED
from findfn.index.query import Query
from findfn.index.settings import Settings
from findfn.index.workspace import Workspace
from findfn.parsing.origin import origin_of
from findfn.parsing.source import decode
from findfn.training.data.corpus import Project, collect_pairs, project_file, write_project
from findfn.training.metrics import CUTOFFS, summary
from systems import findfn
from systems_data import files_in, pinned_packages

HERE = Path(__file__).parent
JUDGEMENTS = HERE / "deepcs_judgements.tsv"
JDK = "openjdk-17"
LIBRARIES = """
    guava-libraries libspring-java libcommons-lang3-java libcommons-collections4-java commons-io
""".split()
# The bundled manifest's Java projects. It holds out the last, which chooses the best epoch.
TRAINING = [JDK, "libspring-java", "tomcat10", "guava-libraries", "netty", "libcommons-lang3-java"]
SYSTEMS = {"BM25": "lexical", "CodeHow": "codehow", "CODEnn": "semantic", "Our default": "hybrid"}
MEASURES = [f"{name}@{k}" for name in ("SuccessRate", "Precision") for k in CUTOFFS] + ["MRR"]
# For a question that has no relevant hit.
NOT_FOUND = "-"


def searched_files(package, downloads):
    """Of the JDK, only the `java.*` modules' code for all platforms, laid out as in its src.zip."""
    is_jdk = package.name == JDK
    package = replace(package, include=[]) if is_jdk else package
    for path, _, read in files_in(["java"], package, downloads):
        if not is_jdk:
            yield path, read()
        elif fnmatchcase(str(path), "src/java.*/share/classes/*"):
            yield PurePosixPath(path.parts[1], *path.parts[4:]), read()


def write_code(folder, packages):
    for name in [JDK, *LIBRARIES]:
        if (folder / "code" / name).exists():
            continue
        for path, data in searched_files(packages[name], folder / "downloads"):
            if not origin_of(path, decode(data)):
                file = folder / "unpacking" / name / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        (folder / "code").mkdir(exist_ok=True)
        (folder / "unpacking" / name).rename(folder / "code" / name)


def trained_codenn(folder, packages, leave_out):
    corpus, run, model = (folder / name for name in ("corpus", "run", "model"))
    if model.exists():
        return model
    with closing(Pool(1)) as pool:
        for package in map(packages.get, TRAINING):
            if not project_file(corpus, package.name).exists():
                files = files_in(["java"], package, folder / "downloads")
                pairs = [p for p in collect_pairs(files, leave_out, {}, pool) if p.kind == "doc"]
                about = package.name, package.version, package.licence, package.held_out
                write_project(corpus, Project(*about, pairs))
    findfn("train", "fit", corpus, run, "--architecture", "codenn", "--minutes", 20)
    findfn("train", "export", run, model)
    return model


def top_tens(code, model, ranker, questions):
    """For each question: its hits, each as a method's `path:line` and its last line."""

    def method(hit):
        start, end = hit.unit.range
        return f"{Path(hit.file).relative_to(code).as_posix()}:{start.line + 1}", end.line + 1

    with Workspace([code], Settings(workers=1, model=model)) as workspace:
        workspace.wait_until_ready()
        print(f"{ranker}: searching {workspace.status().methods:,} methods", flush=True)
        queries = ({"query": text, "ranker": ranker, "kind": "method"} for text in questions)
        return [list(map(method, workspace.search(Query.parse(query)))) for query in queries]


def read_judgements():
    rows = (line.split("\t") for line in JUDGEMENTS.read_text("utf-8").splitlines()[1:])
    return {(int(question), method): verdict == "1" for question, method, verdict in rows}


def unjudged(results, judgements):
    """By question, and otherwise in an order that owes nothing to the systems."""
    pool = {
        (number, method, last)
        for lists in results.values()
        for number, hits in enumerate(lists, 1)
        for method, last in hits
        if (number, method) not in judgements
    }
    return sorted(pool, key=lambda row: (row[0], random.Random(str(row)).random()))


def write_unjudged(file, rows, code, questions):
    with file.open("w", encoding="utf-8") as out:
        for number, method, last in rows:
            path, _, first = method.rpartition(":")
            lines = decode((code / path).read_bytes()).split("\n")[int(first) - 1 : last]
            row = {"question": number, "text": questions[number - 1], "method": method}
            print(json.dumps(row | {"source": "\n".join(lines)}), file=out)


def tables(results, judgements):
    ranks = {
        system: [
            [rank for rank, (method, _) in enumerate(hits, 1) if judgements[number, method]]
            for number, hits in enumerate(lists, 1)
        ]
        for system, lists in results.items()
    }
    yield f"| System | {' | '.join(MEASURES)} |\n|---|{'--:|' * len(MEASURES)}"
    for system, own in ranks.items():
        measures = summary(own)
        yield f"| {system} | {' | '.join(f'{measures[name]:.2f}' for name in MEASURES)} |"
    yield "\n```text"
    count = len(next(iter(ranks.values())))
    for start in range(0, count, 25):
        firsts = {
            system: [each[0] if each else NOT_FOUND for each in own[start : start + 25]]
            for system, own in ranks.items()
        }
        rows = {"Question": range(start + 1, min(start + 25, count) + 1), **firsts}
        if start:
            yield ""
        for title, cells in rows.items():
            yield f"{title:11}" + "".join(f"{cell:>3}" for cell in cells)
    yield "```"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("questions", type=Path, metavar="QUESTIONS", help="one a line")
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, help="these rows")
    args = parser.parse_args()
    folder, questions = args.folder.resolve(), args.questions.read_text("utf-8-sig").splitlines()
    os.environ["FINDFN_CACHE_DIR"] = str(folder / "cache")
    packages, leave_out = pinned_packages()
    write_code(folder, packages)
    results = {}
    for system in args.only or SYSTEMS:
        if not (file := folder / f"{SYSTEMS[system]}.json").exists():
            model = trained_codenn(folder, packages, leave_out) if system == "CODEnn" else BUNDLED
            hits = top_tens(folder / "code", model, SYSTEMS[system], questions)
            with drafted(file) as draft:
                draft.write_text(json.dumps(hits))
        results[system] = json.loads(file.read_text())
    judgements = read_judgements()
    if rows := unjudged(results, judgements):
        write_unjudged(file := folder / "unjudged.jsonl", rows, folder / "code", questions)
        raise SystemExit(f"{len(rows):,} hits have no judgement yet. They are in {file}.")
    print(*tables(results, judgements), sep="\n")


if __name__ == "__main__":
    main()
