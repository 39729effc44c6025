#!/usr/bin/env python3
"""Write the data on which docs/systems.md compares the architectures.

FOLDER/corpus is for training. FOLDER/LANGUAGE has a test.jsonl and a codebase.jsonl from projects
that no model here is trained on. Archives are kept in FOLDER/downloads.
"""

import argparse
import json
import random
from contextlib import closing, suppress
from pathlib import Path

from findfn.base.errors import SkippedFileError
from findfn.base.pool import Pool
from findfn.encoder.readers import plain_tokens
from findfn.parsing.files import parse_file
from findfn.parsing.languages import detect
from findfn.parsing.origin import origin_of_path
from findfn.parsing.snippets.snippet import Snippet, sources_of
from findfn.parsing.source import decode
from findfn.training.data import sources
from findfn.training.data.corpus import Project, collect_pairs, project_file, write_project
from findfn.training.data.filters import reason_to_drop
from findfn.training.data.pairs import doc_description

TRAINING = """
    libspring-java tomcat10 netty docker.io rclone etcd mediawiki wordpress ruby3.1 rails redmine
    nodejs monaco-editor python3.11 twisted sqlalchemy nova ansible-core
""".split()
VALIDATION = "guava-libraries hugo symfony rubocop ol sphinx".split()
TEST = {
    "ruby": ["ruby-sequel", "yard"],
    "javascript": ["eslint", "phaser"],
    "go": ["prometheus", "caddy"],
    "python": ["celery", "networkx"],
    "java": ["libcommons-lang3-java", "libcommons-collections4-java"],
    "php": ["php-laravel-framework"],
}
VALIDATION_PAIRS, QUERIES, CANDIDATES = 200, 500, 4000


def pinned_packages():
    """By name, and the words that mark a folder as not to be read."""
    manifest = sources.read_manifest(sources.BUNDLED_MANIFEST)
    more = sources.read_manifest(Path(__file__).with_name("systems.toml"))
    return {each.name: each for each in manifest.packages + more.packages}, manifest.leave_out


def files_in(languages, package, downloads):
    for path, size, read in sources.package_files(package, downloads):
        if (language := detect(path)) and language.name in languages:
            yield path, size, read


def write_corpus(folder, packages, leave_out):
    with closing(Pool(1)) as pool:
        for name in TRAINING + VALIDATION:
            if project_file(folder / "corpus", name).exists():
                continue
            package, held_out = packages[name], name in VALIDATION
            files = files_in(TEST, package, folder / "downloads")
            pairs = [
                pair
                for pair in collect_pairs(files, leave_out, {}, pool)
                if pair.kind == "doc"
                and not reason_to_drop(
                    plain_tokens(pair.description), Snippet(pair.source, pair.language)
                )
            ][: VALIDATION_PAIRS if held_out else None]
            project = Project(name, package.version, package.licence, held_out, pairs)
            write_project(folder / "corpus", project)
            print(f"{name}: {len(pairs):,} pairs", flush=True)


def rows_of(package, language, downloads):
    """Every method of the product code, with or without a description."""
    for path, _, read in files_in([language], package, downloads):
        if origin_of_path(path):
            continue
        data = read()
        with suppress(SkippedFileError):
            parsed = parse_file(path, data)
            origin, methods = parsed.origin, parsed.methods
            for method, source in zip(methods, sources_of(decode(data), methods), strict=True):
                if not origin and not method.is_test and method.has_body and method.tokens:
                    line, column = method.name_range.start[:2]
                    yield {
                        "url": f"{package.name}/{path}#L{line + 1}C{column + 1}",
                        "language": language,
                        "original_string": source,
                        "docstring_tokens": plain_tokens(doc_description(method)),
                    }


def write_test(folder, language, packages, trained):
    rows = [row for package in packages for row in rows_of(package, language, folder / "downloads")]
    random.Random(0).shuffle(rows)
    # As in the published pools, documented methods go first. Others make up the number.
    rows.sort(key=lambda row: not row["docstring_tokens"])
    queries, candidates, seen = [], [], set(trained)
    for row in rows:
        snippet, words = Snippet(row["original_string"], language), row["docstring_tokens"]
        code, description = " ".join(snippet.tokens), " ".join(words).lower()
        if code in seen or (words and description in seen) or not snippet.parses:
            continue
        seen |= {code, description}
        candidates.append(row)
        if len(queries) < QUERIES and not reason_to_drop(words, snippet):
            queries.append(row)
        if len(candidates) == CANDIDATES:
            break
    (folder / language).mkdir(exist_ok=True)
    candidates.sort(key=lambda row: row["url"])
    for name, chosen in (("test", queries), ("codebase", candidates)):
        lines = "".join(json.dumps(row) + "\n" for row in chosen)
        (folder / language / f"{name}.jsonl").write_text(lines, "utf-8")
    print(f"{language}: {len(queries)} queries, {len(candidates):,} candidates", flush=True)


def descriptions_in(corpus):
    return {
        " ".join(plain_tokens(json.loads(line).get("description", ""))).lower()
        for path in corpus.glob("*.jsonl")
        for line in path.read_text("utf-8").rstrip().split("\n")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    packages, leave_out = pinned_packages()
    write_corpus(folder, packages, leave_out)
    trained = descriptions_in(folder / "corpus")
    for language, names in TEST.items():
        if not (folder / language).exists():
            write_test(folder, language, [packages[name] for name in names], trained)


if __name__ == "__main__":
    main()
