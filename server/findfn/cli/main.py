"""Parse the command line. Each command imports what it needs, to keep start-up short."""

import argparse
import atexit
import os
import sys
from contextlib import ExitStack
from importlib import import_module

from findfn.base.errors import FindfnError
from findfn.base.logs import log_printably, printable, set_log_level
from findfn.cli.parsers import Parser, make_parsers
from findfn.cli.streams import portable_output


def main() -> int:
    log_printably()
    # A shell's completion script sets this.
    if "_ARGCOMPLETE" in os.environ:
        from findfn.cli.completion import complete

        complete()
    with portable_output():
        args = _parse(sys.argv[1:])
        status = _run(args)
        sys.stdout.flush()
        if args.run.startswith("workspace."):
            # Once the threads have ended. Freeing each object would take a tenth of a search's time.
            atexit.register(os._exit, status)
        return status
    return 0


def _run(args: argparse.Namespace) -> int:
    if not args.run.startswith("train."):
        # The matrices are small, and starting a thread for each core would cost more than it saves.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "log_level" in args:
        set_log_level(args.log_level)
    module, function = args.run.split(".")
    try:
        with ExitStack() as stack:
            if module == "workspace":
                from findfn.cli.opening import head_start

                stack.enter_context(head_start(args))
            getattr(import_module(f"findfn.cli.{module}"), function)(args)
    except FindfnError as error:
        print(printable(f"findfn: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parse(words: list[str]) -> argparse.Namespace:
    parser, commands = make_parsers()
    for size in (2, 1):
        if command := commands.get(tuple(words[:size])):
            return _parse_intermixed(command, words[size:])
    # One word may be a mistyped command, so only several are taken for a description.
    if any(map(_is_description, words)) and (_is_description(words[0]) or words[0][:1] == "-"):
        args = _parse_intermixed(commands["search",], words)
        if args.query and _is_description(args.query[0]):
            return args
    return parser.parse_args(words)


def _parse_intermixed(command: Parser, words: list[str]) -> argparse.Namespace:
    """Options may stand anywhere among a command's other words."""
    # The intermixed parser drops a `--` that directly follows the options.
    if "--" in words and not command.parse_known_args(words)[1]:
        return command.parse_args(words)
    return command.parse_intermixed_args(words)


def _is_description(word: str) -> bool:
    return len(word.split(maxsplit=1)) > 1
