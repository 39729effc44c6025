"""Every command and option."""

import argparse
import os
from pathlib import Path
from typing import NoReturn

from findfn.base.logs import printable
from findfn.cli import VERSION

LOG_LEVELS = ("error", "warning", "info", "debug")
_USAGE = """\
findfn "a description of several words" [OPTIONS]
       findfn search WORD... [OPTIONS]
       findfn COMMAND ..."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def make_parsers() -> tuple[Parser, dict[tuple[str, ...], Parser]]:
    """The whole command line's, and each command's by the words that name it."""
    parser = Parser(
        "findfn",
        description="Find code from a description of what it does.",
        usage=_USAGE,
    )
    parser.add_argument("--version", action="version", version=f"findfn {VERSION}")
    commands = parser.add_subparsers(
        title="commands", prog="findfn", metavar="COMMAND", required=True
    )

    logged = Parser(add_help=False)
    logged.add_argument(
        "--log-level",
        type=_log_level,
        default=os.environ.get("FINDFN_LOG_LEVEL") or "warning",
        metavar="LEVEL",
        help="error, warning (default), info or debug; the last two time each step",
    )
    printed = Parser(add_help=False)
    printed.add_argument("--json", action="store_true", help="print JSON")
    opened = Parser(add_help=False, parents=[logged])
    shared = [opened, printed]
    add = opened.add_argument
    add(
        "--root",
        action="append",
        type=Path,
        metavar="DIR",
        help="the project's folder (default: this one)",
    )
    add("--exclude", action="append", metavar="GLOB", help="leave these files out of the index")
    add("--max-file-size", type=int, metavar="BYTES", help="skip larger files (default: 5000000)")
    add("--workers", type=int, metavar="N", help="processes that parse and embed")
    add("--model", metavar="DIR", help="a model folder to use in place of the bundled one")
    add(
        "--library",
        action="append",
        dest="libraries",
        metavar="DIR",
        help="a further folder to search as a library",
    )
    scoped = Parser(add_help=False, parents=shared)
    scoped.add_argument(
        "--scope", metavar="NAME", help="workspace (default), libraries (its dependencies) or all"
    )

    search = commands.add_parser(
        "search",
        parents=[scoped],
        help="find code",
        epilog="Repeat --path, --language or --kind to widen it.",
    )
    search.set_defaults(run="workspace.search")
    add = search.add_argument
    add(
        "query",
        nargs="*",
        help="what the code does, or - for stdin; path:, lang:, kind: and in: words filter",
    )
    add("--like", action="append", metavar="FILE:LINE", help="find code like that at this line")
    add("-n", "--limit", type=int, metavar="N", help="how many results (default: 10, at most 200)")
    add("--path", action="append", metavar="GLOB", help="only these files, or with ! not these")
    add("--language", action="append", metavar="NAME", help="only this language")
    add("--kind", action="append", metavar="NAME", help="only a method, type, value or block")
    add("--ranker", metavar="NAME", help="hybrid (default), semantic, lexical or codehow")
    add("--code", action="store_true", help="print each hit's best lines, as on a terminal")
    add("-l", "--files-with-matches", action="store_true", help="print only the files' names")
    add(
        "--explain", action="store_true", help="say why each hit has its place, and time each stage"
    )

    index = commands.add_parser("index", parents=[scoped], help="bring the index up to date")
    index.set_defaults(run="workspace.index")

    status = commands.add_parser("status", parents=[scoped], help="show what the index holds")
    status.set_defaults(run="workspace.status")
    status.add_argument("files", nargs="*", metavar="FILE", help="say if it is indexed, or why not")
    status.add_argument("--skipped", action="store_true", help="list each skipped file, with why")

    serve = commands.add_parser("serve", parents=[logged], help="run the language server")
    serve.set_defaults(run="serve.serve")
    serve.add_argument("--stdio", action="store_true", help="use stdin and stdout (the default)")

    mcp = commands.add_parser("mcp", parents=[opened], help="run an MCP server for coding agents")
    mcp.set_defaults(run="mcp.mcp")

    _add_cache(commands.add_parser("cache", help="list or delete the stored indexes"), printed)

    completion = commands.add_parser("completion", help="print a shell's completion script")
    completion.set_defaults(run="completion.completion")
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))

    extract = commands.add_parser("extract", help="print what the encoder sees of a file")
    extract.set_defaults(run="extract.extract")
    extract.add_argument("files", nargs="+", type=Path, metavar="FILE")
    extract.add_argument(
        "--kind",
        action="append",
        metavar="NAME",
        help="method (default), type, value, block or all",
    )

    steps = _add_training(
        commands.add_parser("train", help="train a model (needs the train extra)")
    )
    _add_evaluation(commands.add_parser("evaluate", help="measure search quality on a data set"))
    named: dict[tuple[str, ...], Parser] = {
        (name,): command
        for name, command in commands.choices.items()
        if name not in ("cache", "train")
    }
    return parser, named | {("train", name): step for name, step in steps.items()}


def _log_level(name: str) -> str:
    """Unlike `choices`, this checks the default too, which may come from the environment."""
    if name.lower() not in LOG_LEVELS:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(LOG_LEVELS)}, not {name!r}")
    return name.upper()


def _add_cache(cache: Parser, printed: Parser) -> None:
    steps = cache.add_subparsers(title="actions", metavar="ACTION", required=True)
    listing = steps.add_parser("list", parents=[printed], help="show each index, with its size")
    listing.set_defaults(run="cache.list_indexes")
    clear = steps.add_parser("clear", help="delete them; each is rebuilt when it is next needed")
    clear.set_defaults(run="cache.clear")
    for step in (listing, clear):
        step.add_argument(
            "--root", action="append", type=Path, metavar="DIR", help="only this project's"
        )


def _add_evaluation(evaluate: argparse.ArgumentParser) -> None:
    evaluate.set_defaults(run="evaluate.evaluate")
    add = evaluate.add_argument
    add(
        "folders", nargs="+", type=Path, metavar="DATA", help="with codebase.jsonl, or BEIR's files"
    )
    add("--model", type=Path, metavar="DIR", help="a model folder (default: the bundled one)")
    add(
        "--ranker",
        metavar="NAME",
        help="hybrid (default), lexical, codehow, or semantic (default with --model)",
    )
    add("--split", default="test", metavar="NAME", help="which queries (default: %(default)s)")
    add("--language", metavar="NAME", help="of code whose rows do not say")
    add("--no-filters", action="store_true", help="ask the queries that the filters would drop")
    add("--keep-comments", action="store_true", help="leave comments and doc strings in the code")
    add("--json", action="store_true", help="print a line of JSON for each data set")


def _add_training(train: Parser) -> dict[str, Parser]:
    steps = train.add_subparsers(title="steps", metavar="STEP", required=True)

    corpus = steps.add_parser("corpus", help="gather documented code")
    corpus.set_defaults(run="train.corpus")
    add = corpus.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="the folder to write")
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="projects to train on")
    add(
        "--held-out",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="a project to score on",
    )
    add(
        "--manifest",
        type=Path,
        help="packages to download (default without folders: the bundled model's)",
    )

    fit = steps.add_parser(
        "fit", help="train, or resume", epilog="docs/systems.md lists each architecture's defaults."
    )
    fit.set_defaults(run="train.fit")
    add = fit.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="from `corpus`, or a folder with train.jsonl")
    add("folder", type=Path, metavar="RUN", help="the folder for checkpoints")
    add(
        "--architecture",
        default="conn",
        metavar="NAME",
        help="conn (default), codenn, nbow, cnn, birnn, selfatt, codebert or graphcodebert",
    )
    add("--vocabulary", type=int, metavar="N", help="words and word pieces")
    add("--dimension", type=int, metavar="N", help="width of the vectors")
    add("--batch-size", type=int, metavar="N", help="pairs in a step of one process")
    add("--epochs", type=int, metavar="N", help="passes over the corpus")
    add("--table-epochs", type=int, metavar="N", help="conn: passes that train the word vectors")
    add("--lstm-epochs", type=int, metavar="N", help="conn: passes that train the LSTMs")
    add("--learning-rate", type=float, metavar="RATE")
    add("--minutes", type=float, metavar="N", help="stop after this much processor time")
    add("--start-from", metavar="MODEL", help="hub name or folder of a pretrained encoder")
    add("--seed", type=int, metavar="N", help="for the random numbers")

    tune = steps.add_parser("tune", help="fine-tune the bundled model on your own code")
    tune.set_defaults(run="train.tune")
    add = tune.add_argument
    add("workspace", type=Path, metavar="FOLDER", help="the code whose docs to learn from")
    add("model", type=Path, metavar="MODEL", help="a new or empty folder")
    add("--epochs", type=int, metavar="N", help="passes over the docs")
    add("--learning-rate", type=float, metavar="RATE")
    add("--start-from", metavar="MODEL", help="a conn's folder to use in place of the bundled one")
    add("--seed", type=int, metavar="N", help="chooses the held-out files")

    export = steps.add_parser("export", help="write a model folder")
    export.set_defaults(run="train.export")
    export.add_argument("folder", type=Path, metavar="RUN")
    export.add_argument("model", type=Path, metavar="MODEL", help="a new or empty folder")

    for name, about in (
        ("matcher", "train and export the"),
        ("reranker", "fine-tune and export the"),
    ):
        stage = steps.add_parser(name, help=f"{about} {name}")
        stage.set_defaults(run=f"train.{name}")
        add = stage.add_argument
        add("corpus", type=Path, metavar="CORPUS")
        add("folder", type=Path, metavar="RUN", help="the folder for checkpoints")
        add("model", type=Path, metavar="MODEL", help="a new or empty folder")
    steps.choices["reranker"].add_argument(
        "--start-from",
        default="sentence-transformers/all-MiniLM-L6-v2",
        help="hub name or folder of a BERT or a RoBERTa (default: %(default)s)",
    )
    return steps.choices
