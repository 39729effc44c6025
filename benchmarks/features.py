#!/usr/bin/env python3
"""Time each feature through each interface, on a small and a large project, once idle work has ended.

It prints a table of median milliseconds. Speed was tuned on other projects than these.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import mcp

from client import Client
from freshness import git
from speed import timed
from workspaces import unpack

FITTING = Path(__file__).parent / "fitting"
# With the language and the folder to filter by, the files to copy, and a function to add to them.
PROJECTS = {
    "scrapy": ("python", "downloadermiddlewares", "*.py", "\n\ndef {}(order):\n    return order\n"),
    "curl": ("c", "lib/vtls", "*.c", "\nint {}(int order)\n{{\n  return order;\n}}\n"),
}
LIBRARIES = ("requests", "flask", "sqlalchemy")
IN_SHELL, CHECKED_OUT, LINES = 5, 5000, 10_000

Request = dict[str, object]


def requests_of(name: str, root: Path) -> dict[str, list[Request]]:
    """Each feature has queries of its own, so that none gains from another's cached work."""
    language, folder, *_ = PROJECTS[name]
    rows = list(map(json.loads, (FITTING / f"{name}.jsonl").read_bytes().splitlines()))
    reports = [row["query"] for row in rows if row["kind"] == "report"]
    short = [row for row in rows if row["kind"] in ("intent", "keyword")]
    filters = {
        "A description": {},
        "`path:`": {"path": folder},
        "`lang:`": {"language": language},
        "`kind:`": {"kind": "type"},
        "`in:libraries`": {"scope": "libraries"},
    }
    found: dict[str, list[Request]] = {
        feature: [{"query": row["query"], **own} for row in short[at :: len(filters)]]
        for at, (feature, own) in enumerate(filters.items())
    }
    places = [row["answers"][0] for row in short[:20]]
    longest = ["\n".join(islice(cycle(reports[at:]), 200))[:49_000] for at in range(IN_SHELL)]
    return found | {
        "A bug report": [{"query": text} for text in reports],
        "49,000 characters": [{"query": text} for text in longest],
        "`similar`": [{"file": str(root / at["path"]), "line": at["start"]} for at in places],
    }


def median(work: Callable[[Request], object], requests: list[Request]) -> float:
    return 1000 * statistics.median(timed(lambda r=request: work(r)) for request in requests)


def by_lsp(client: Client, request: Request) -> None:
    if "query" in request:
        assert client.request("findfn/search", request)
    else:
        document = {"uri": Path(str(request["file"])).as_uri()}
        position = {"line": int(str(request["line"])) - 1, "character": 0}
        assert client.request("findfn/similar", {"textDocument": document, "position": position})


def by_shell(root: Path, request: Request) -> None:
    options = [f"--{key}={value}" for key, value in request.items() if key != "query"]
    words = ["-", *options] if "query" in request else ["--like={file}:{line}".format(**request)]
    text = str(request.get("query", "")).encode()
    subprocess.run(
        ["findfn", "search", *words], cwd=root, input=text, check=True, capture_output=True
    )


async def by_mcp(root: Path, features: dict[str, list[Request]]) -> dict[str, float]:
    command = mcp.StdioServerParameters(
        command="findfn", args=["mcp"], cwd=root, env={**os.environ}
    )
    async with mcp.Client(command) as client:

        async def call(request: Request) -> float:
            started = time.perf_counter()
            result = await client.call_tool("search" if "query" in request else "similar", request)
            assert not result.is_error, result
            return 1000 * (time.perf_counter() - started)

        await call({"query": "a trial run", "scope": "all"})
        await asyncio.sleep(2)
        return {
            feature: statistics.median([await call(request) for request in requests])
            for feature, requests in features.items()
        }


def keystroke(client: Client, name: str) -> float:
    """From a change to a long unsaved file, to a search that gives the new function first."""
    *_, pattern, function = PROJECTS[name]
    lines = (
        line for file in sorted(client.root.glob(f"[!.]*/**/{pattern}")) for line in file.open()
    )
    text = "".join(islice(lines, LINES))
    uri = (client.root / f"long{pattern[1:]}").as_uri()
    document = {"uri": uri, "languageId": "", "version": 0, "text": text}
    client.notify("textDocument/didOpen", {"textDocument": document})
    client.wait_until_ready()

    def type_in(request: Request) -> None:
        typed = f"typed_order_{request['version']}"
        changes = [{"text": function.format(typed) + text}]
        client.notify(
            "textDocument/didChange", {"textDocument": request, "contentChanges": changes}
        )
        while client.search(typed, limit=1)[0]["name"] != typed:
            pass

    figure = median(type_in, [{"uri": uri, "version": version} for version in range(1, 12)])
    client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    return figure


def checkout(client: Client, branch: str, files: int) -> float:
    """From the end of a checkout that nobody announces, until the index has it."""
    git(client.root, "checkout", branch)
    started = time.perf_counter()
    while (status := client.status())["files"] != files or status["state"] != "ready":
        time.sleep(0.02)
    return 1000 * (time.perf_counter() - started)


def prepare(name: str, root: Path) -> None:
    """A repository with an environment, and a branch that adds many of its smaller files again."""
    *_, pattern, function = PROJECTS[name]
    shutil.copytree(unpack(FITTING / f"{name}.source.json"), root, symlinks=True)
    sources = sorted(root.rglob(pattern), key=lambda file: (file.stat().st_size, file))
    (root / "requirements.txt").write_text("\n".join(LIBRARIES))
    for command in ("init -b first", "add .", "commit -m first", "checkout -b second"):
        git(root, *command.split())
    for number, file in zip(range(CHECKED_OUT), cycle(sources[: len(sources) // 2])):
        (copy := root / f"added/{number // 50}/{number}_{file.name}").parent.mkdir(
            0o755, True, True
        )
        copy.write_bytes(file.read_bytes() + function.format(f"added_{number}").encode())
    for command in ("add -f added", "commit -m second", "checkout first"):
        git(root, *command.split())
    subprocess.run([sys.executable, "-m", "venv", root / ".venv"], check=True)
    subprocess.run([root / ".venv/bin/pip", "install", "-q", *LIBRARIES], check=True)


def measure(name: str, scratch: Path) -> dict[str, dict[str, float]]:
    root, cache = scratch.resolve() / name, scratch.resolve() / "cache"
    os.environ["FINDFN_CACHE_DIR"] = str(cache)
    if not root.exists():
        prepare(name, root)
    subprocess.run(["findfn", "index", "--scope", "all"], cwd=root, check=True, stdout=sys.stderr)
    features = requests_of(name, root)
    shell = {f: median(lambda r: by_shell(root, r), rs[:IN_SHELL]) for f, rs in features.items()}
    agent = asyncio.run(by_mcp(root, features))
    with Client(root, cache) as client:
        while (status := client.wait_until_ready())["idlePending"]:
            time.sleep(0.1)
        client.search("a trial run", scope="all")
        lsp = {f: median(lambda r: by_lsp(client, r), rs) for f, rs in features.items()}
        lsp[f"A keystroke in {LINES:,} lines"] = keystroke(client, name)
        lsp[f"A checkout of {CHECKED_OUT:,} new files"] = checkout(
            client, "second", status["files"] + CHECKED_OUT
        )
        lsp["The checkout back"] = checkout(client, "first", status["files"])
    return {f"{name}: LSP": lsp, f"{name}: MCP": agent, f"{name}: shell": shell}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PROJECTS)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the projects and the cache")
    args = parser.parse_args()
    columns: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only or PROJECTS:
            columns |= measure(name, args.keep or Path(scratch))
    print("| | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for feature in next(iter(columns.values())):
        cells = (f"{own[feature]:,.0f}" if feature in own else "" for own in columns.values())
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
