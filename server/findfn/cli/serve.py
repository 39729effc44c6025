"""`findfn serve`."""

from argparse import Namespace

from findfn.cli import VERSION
from findfn.server.app import create_server
from findfn.server.process import serve_on_stdio


def serve(_: Namespace) -> None:
    serve_on_stdio(create_server(VERSION))
