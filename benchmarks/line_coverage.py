#!/usr/bin/env python3
"""The share of each project's non-blank source lines that some unit holds.

A unit holds the lines of its range and of its doc comment. A block holds only the lines whose text
it has, so one that gathers scattered lines gets no credit for what lies between them. Imports and
licence headers are not counted. A source file that is skipped counts as wholly missed.
"""

import argparse
from collections import Counter
from contextlib import suppress
from pathlib import Path, PurePosixPath

from findfn.base.errors import SkippedFileError
from findfn.index.files.walk import walk
from findfn.parsing.extract import rows_left_out
from findfn.parsing.files import parse_file
from findfn.parsing.formats.components import component_rows_left_out
from findfn.parsing.languages import detect
from findfn.parsing.source import decode, normalise
from findfn.parsing.unit import Kind, Unit
from workspaces import unpack

QUERIES = Path(__file__).parent / "queries-wide"


def held_rows(unit: Unit) -> list[int]:
    if unit.kind is not Kind.BLOCK:
        return list(unit.rows)
    lines = enumerate(unit.code.split(b"\n"), unit.range.start.line)
    return [row for row, line in lines if line.strip()]


def measure(root: Path) -> tuple[int, Counter[str], Counter[str]]:
    """The lines that count, the missed ones by file, and the units by kind."""
    total, missed, kinds = 0, Counter[str](), Counter[str]()
    for file in map(Path, walk(root).files):
        path, data = PurePosixPath(file.relative_to(root)), file.read_bytes()
        text = decode(data)
        language = detect(path, text)
        if not language and path.suffix not in (".vue", ".svelte"):
            continue
        rows = {row for row, line in enumerate(normalise(text).split(b"\n")) if line.strip()}
        held: set[int] = set()
        with suppress(SkippedFileError):
            units = parse_file(path, data).units
            held.update(*map(held_rows, units))
            kinds.update(unit.kind.name.lower() for unit in units)
            if language:
                rows.difference_update(*rows_left_out(text, language))
            else:
                rows.difference_update(*component_rows_left_out(text, path.suffix[1:]))
        total += len(rows)
        missed[str(path)] = len(rows - held)
    return total, missed, kinds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: the benchmark projects")
    parser.add_argument("--min", type=float, default=0.98, help="exit 1 below this share")
    args = parser.parse_args()
    shares = []
    for root in args.folders or map(unpack, sorted(QUERIES.glob("*.source.json"))):
        total, missed, kinds = measure(root.resolve())
        shares.append(1 - missed.total() / max(1, total))
        counts = ", ".join(f"{count:,} {kind}s" for kind, count in kinds.most_common())
        worst = "".join(f"; {n} missed in {path}" for path, n in missed.most_common(1) if n)
        print(f"{root.name:15} {shares[-1]:7.2%} of {total:,} lines: {counts}{worst}", flush=True)
    return int(min(shares) < args.min)


if __name__ == "__main__":
    raise SystemExit(main())
