"""`findfn serve`."""

import gc
from argparse import Namespace

from findfn.base import pool
from findfn.cli import VERSION
from findfn.index.building import BUILDER


def serve(_: Namespace) -> None:
    pool.start_early(BUILDER)
    # Start-up and indexing make many objects and few cycles.
    gc.set_threshold(1_000_000)
    from findfn.server.lazy_types import import_lsprotocol

    import_lsprotocol()
    from findfn.server.app import create_server
    from findfn.server.process import serve_on_stdio

    serve_on_stdio(create_server(VERSION))
