"""What a command can do about its workspace before it has imported the index."""

import gc
import os
from argparse import Namespace
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.base.paths import real_path
from findfn.index.files.ahead import walk_ahead
from findfn.index.settings import Settings, is_too_wide


def roots_and_settings(args: Namespace) -> tuple[list[Path], Settings]:
    for root in args.root or ():
        if not os.path.isdir(root):
            raise FindfnError(f"{root} is not a folder")
    roots = list(dict.fromkeys(Path(real_path(root)) for root in args.root or ["."]))
    if not args.root and is_too_wide(here := roots[0]):
        raise FindfnError(f"{here} is too wide to index. Go to a project's folder, or pass --root.")
    return roots, Settings.parse({**vars(args), "maxFileSize": args.max_file_size}, Path.cwd())


def head_start(args: Namespace) -> AbstractContextManager[object]:
    # Start-up makes many objects and few cycles.
    gc.set_threshold(1_000_000)
    # Files may change while a query is awaited on stdin.
    if "-" in " ".join(getattr(args, "query", ())).split():
        return nullcontext()
    roots, settings = roots_and_settings(args)
    return closing(walk_ahead(dict.fromkeys(roots, settings.exclude)))
