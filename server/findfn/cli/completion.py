"""`findfn completion`, and the answers that its script asks for."""

import os
import re
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable

import argcomplete
from argcomplete.completers import DirectoriesCompleter, FilesCompleter

from findfn.cli.parsers import LOG_LEVELS, make_parsers

# `findfn "a description"`, or `findfn -n 3`.
_BARE_SEARCH = re.compile(r"""\s*\S+\s+(?:["']|-\S*\s)""")
_FILTER_WORDS = {"lang:": "language", "kind:": "kind", "path:": "path", "in:": "scope"}


class _Finder(argcomplete.CompletionFinder):
    def collect_completions(
        self, active_parsers: list[ArgumentParser], parsed_args: Namespace, cword_prefix: str
    ) -> list[str]:
        """A filter may follow an option, where argcomplete expects no more of the query."""
        for word, option in _FILTER_WORDS.items():
            if cword_prefix.startswith(word):
                return [word + value for value in _values(option, cword_prefix.removeprefix(word))]
        return super().collect_completions(active_parsers, parsed_args, cword_prefix)


def completion(args: Namespace) -> None:
    print(argcomplete.shellcode(["findfn"], use_defaults=False, shell=args.shell))


def complete() -> None:
    """Ends the process."""
    parser, commands = make_parsers()
    is_search = _BARE_SEARCH.match(os.environ.get("COMP_LINE", ""))
    _Finder()(
        commands["search",] if is_search else parser,
        always_complete_options=False,
        default_completer=_complete_argument,  # type: ignore[arg-type]
    )


def _complete_argument(prefix: str, action: Action, **_: object) -> Iterable[str]:
    if action.dest == "query":
        return _FILTER_WORDS
    return () if action.type in (int, float) else _values(action.dest, prefix)


def _values(option: str, prefix: str) -> Iterable[str]:
    # Imported here, as a shell runs `findfn completion` each time that it starts.
    from findfn.index.query import RANKERS, SCOPES
    from findfn.parsing.formats.file_types import type_names
    from findfn.parsing.unit import KIND_NAMES

    named = {
        "language": type_names(),
        "kind": KIND_NAMES,
        "ranker": RANKERS,
        "scope": SCOPES,
        "log_level": LOG_LEVELS,
    }
    if option in named:
        return [value for value in named[option] if value.startswith(prefix)]
    completer = (
        DirectoriesCompleter() if option in ("root", "model", "libraries") else FilesCompleter()
    )
    paths: Iterable[str] = completer(prefix=prefix)
    return paths
