"""`findfn mcp`."""

from argparse import Namespace

from findfn.cli import VERSION
from findfn.cli.workspace import open_workspace
from findfn.mcp_server.app import serve_on_stdio


def mcp(args: Namespace) -> None:
    serve_on_stdio(open_workspace(args, fill_graph=True, watch=True), VERSION)
