"""`findfn serve`."""

import gc
from argparse import Namespace
from pathlib import Path

from findfn.base import pool
from findfn.base.paths import real_path
from findfn.cli import VERSION
from findfn.index.building import BUILDER
from findfn.index.storage.places import has_store


def serve(_: Namespace) -> None:
    # Editors start a server in its project. With little to read, workers would only slow the start.
    if not has_store(Path(real_path("."))):
        pool.start_early(BUILDER)
    # Start-up and indexing make many objects and few cycles.
    gc.set_threshold(1_000_000)
    from findfn.server.lazy_types import import_lsprotocol

    import_lsprotocol()
    from findfn.server.app import create_server
    from findfn.server.process import serve_on_stdio

    serve_on_stdio(create_server(VERSION))
