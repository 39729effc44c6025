"""Parse the command line. Each command imports what it needs, to keep start-up short."""

import argparse
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from findfn.cli import VERSION
from findfn.parsing.errors import FindfnError


def main() -> int:
    args = _parser().parse_args()
    if not args.run.startswith("train."):
        # The matrices are small, and starting a thread for each core would cost more than it saves.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    module, function = args.run.split(".")
    try:
        getattr(import_module(f"findfn.cli.{module}"), function)(args)
        sys.stdout.flush()
    except FindfnError as error:
        print(f"findfn: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # `findfn search ... | head` closes the pipe early, and Python would flush into it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "findfn", description="Find a method from a description of what it does."
    )
    parser.add_argument("--version", action="version", version=f"findfn {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    shared = argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("--root", type=Path, metavar="DIR", help="the project's folder (default: this one)")
    add("--json", action="store_true", help="print JSON")
    add("--exclude", action="append", metavar="GLOB", help="leave these files out of the index")
    add("--max-file-size", type=int, metavar="BYTES", help="skip larger files (default: 5000000)")
    add("--workers", type=int, metavar="N", help="processes that parse and embed")
    add("--model", metavar="DIR", help="a model folder to use in place of the bundled one")

    search = commands.add_parser("search", parents=[shared], help="find methods")
    search.set_defaults(run="workspace.search")
    add = search.add_argument
    add("query", nargs="*", help="what the method does; path:GLOB and lang:NAME words filter")
    add("--like", metavar="FILE:LINE", help="find methods like the one at this line")
    add("-n", "--limit", type=int, metavar="N", help="how many results (default: 10, at most 200)")
    add("--path", metavar="GLOB", help="only these files or folders")
    add("--language", metavar="NAME", help="only this language")
    add("--ranker", metavar="NAME", help="hybrid (default), semantic or lexical")

    index = commands.add_parser("index", parents=[shared], help="bring the index up to date")
    index.set_defaults(run="workspace.index")

    status = commands.add_parser("status", parents=[shared], help="show what the index holds")
    status.set_defaults(run="workspace.status")
    status.add_argument("--skipped", action="store_true", help="list each skipped file, with why")

    serve = commands.add_parser("serve", help="run the language server")
    serve.set_defaults(run="serve.serve")
    serve.add_argument("--stdio", action="store_true", help="use stdin and stdout (the default)")

    extract = commands.add_parser("extract", help="print what the encoder sees of each method")
    extract.set_defaults(run="extract.extract")
    extract.add_argument("files", nargs="+", type=Path, metavar="FILE")

    _add_training(commands.add_parser("train", help="train a model (needs the train extra)"))
    return parser


def _add_training(train: argparse.ArgumentParser) -> None:
    steps = train.add_subparsers(title="steps", metavar="STEP", required=True)

    corpus = steps.add_parser("corpus", help="gather documented methods")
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
        "fit", help="train, or resume", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    fit.set_defaults(run="train.fit")
    add = fit.add_argument
    add("corpus", type=Path, metavar="CORPUS")
    add("folder", type=Path, metavar="RUN", help="the folder for checkpoints")
    add("--vocabulary", type=int, default=30_000, help="words and word pieces")
    add("--dimension", type=int, default=256, help="width of the vectors")
    add("--batch-size", type=int, default=1024, help="pairs in a step")
    add("--table-epochs", type=int, default=2, help="passes that train the word vectors")
    add("--lstm-epochs", type=int, default=1, help="passes that train the LSTMs")
    add(
        "--start-from",
        metavar="MODEL",
        help="hub name or folder of an encoder to take word vectors from",
    )
    add("--seed", type=int, default=0, help="for the random numbers")

    export = steps.add_parser("export", help="write a model folder")
    export.set_defaults(run="train.export")
    export.add_argument("folder", type=Path, metavar="RUN")
    export.add_argument("model", type=Path, metavar="MODEL", help="a new or empty folder")

    reranker = steps.add_parser("reranker", help="fine-tune and export the second stage")
    reranker.set_defaults(run="train.reranker")
    add = reranker.add_argument
    add("corpus", type=Path, metavar="CORPUS")
    add("folder", type=Path, metavar="RUN", help="the folder for checkpoints")
    add("model", type=Path, metavar="MODEL", help="a new or empty folder")
    add(
        "--start-from",
        default="sentence-transformers/all-MiniLM-L6-v2",
        help="hub name or folder of a BERT (default: %(default)s)",
    )
