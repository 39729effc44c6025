#!/usr/bin/env python3
"""Compare what we extract from Java with what the DeepCS authors extracted.

The input is JSON lines of `code`, `name`, `apiseq` and `tokens`, joined from the sample files in
their repository (guxd/deep-code-search). Receivers are not compared: theirs come from whole
classes, and the sample holds lone methods.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

from findfn.parsing.files import parse_file
from findfn.parsing.unit import Unit
from findfn.parsing.words import KEYWORDS, STOP_WORDS, split_words


def name_outcome(method: Unit, theirs: str) -> str:
    ours = split_words(method.name)
    if ours == theirs.split():
        return "same"
    if "".join(ours) == re.sub(r"[_$ ]", "", theirs):
        return "split differently at digits, acronyms or underscores"
    return (
        "they drop single letters or digits"
        if len("".join(ours)) > len(theirs.replace(" ", ""))
        else "other"
    )


def api_outcome(method: Unit, sequence: str, code: str) -> str:
    ours = [call.rpartition(".")[2] for call in method.api]
    # Theirs is flat: a word is a call if the code calls it, and the rest are receivers.
    called = set(re.findall(r"(\w+) \(", code)) - set(re.findall(r"new (?:\w+ \. )*(\w+)", code))
    theirs = [word for word in sequence.split() if word == "new" or word in called]
    if ours == theirs:
        return "same"
    extra, missing = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if not extra and not missing:
        return "same calls in another order"
    if not missing:
        return "they omit calls"
    return "they count an array as `new`" if set(missing) == {"new"} and "[" in code else "other"


def token_outcomes(method: Unit, theirs: set[str], code: str) -> list[str]:
    header = set(split_words(code.partition("{")[0]))
    outside_strings = set(split_words(re.sub(r'"(?:\\.|[^"\\])*"', "", code)))
    outcomes = ["same"] * len(theirs.intersection(method.tokens))
    for word in set(method.tokens) - theirs:
        if word.isdigit():
            outcomes.append("only ours: number")
        elif word not in outside_strings:
            outcomes.append("only ours: in a string")
        elif word in header:
            outcomes.append("only ours: in the signature")
        else:
            outcomes.append("only ours: other")
    for word in theirs.difference(method.tokens):
        is_stopped = word in STOP_WORDS or word.encode() in KEYWORDS or len(word) == 1
        outcomes.append(
            "only theirs: " + ("our stop word" if is_stopped else "clipped or unsplit word")
        )
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", type=Path)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for row in map(json.loads, parser.parse_args().methods.read_text().splitlines()):
        code = row["code"]
        found = parse_file(
            PurePosixPath("A.java"), f"class A {{\n{code}\n}}".replace("; ", ";\n").encode()
        ).methods
        tallies["methods"]["found" if found else "not found"] += 1
        if found:
            tallies["names"][name_outcome(found[0], row["name"])] += 1
            tallies["API sequences"][api_outcome(found[0], row["apiseq"], code)] += 1
            tallies["tokens"].update(token_outcomes(found[0], set(row["tokens"].split()), code))
    for title, tally in tallies.items():
        print(title)
        for outcome, count in tally.most_common():
            print(f"  {count / tally.total():6.1%}  {outcome}")


if __name__ == "__main__":
    main()
