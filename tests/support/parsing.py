from pathlib import PurePosixPath
from textwrap import dedent

from findfn.parsing.files import parse_file


def methods_of(file, source):
    return parse_file(PurePosixPath(file), dedent(source).lstrip("\n").encode()).methods


def title(method):
    return f"{method.container}.{method.name}" if method.container else method.name


def check_methods(file, source, expected):
    """`expected` maps each `Container.name`, in source order, to its API sequence."""
    found = [(title(method), " ".join(method.api)) for method in methods_of(file, source)]
    assert found == list(expected.items() if isinstance(expected, dict) else expected)
