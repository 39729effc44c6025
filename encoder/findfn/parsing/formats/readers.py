"""The reader for each layout in `table.py` that is made of blocks alone."""

from collections.abc import Callable
from functools import partial

from findfn.parsing.formats import headings, keys, paragraphs, recipes
from findfn.parsing.formats.sections import Text
from findfn.parsing.unit import Unit


def _conf_blocks(text: Text) -> list[Unit]:
    """`.conf` says nothing of a syntax."""
    return keys.table_blocks(text) if "\n[" in text.text else paragraphs.code_blocks(text)


READERS: dict[str, Callable[[Text], list[Unit]]] = {
    "paragraphs": paragraphs.code_blocks,
    "text": headings.plain_blocks,
    "markdown": headings.markdown_blocks,
    "rst": headings.rst_blocks,
    **{layout: partial(headings.marked_blocks, layout) for layout in headings.MARKED},
    "yaml": keys.yaml_blocks,
    "json": keys.json_blocks,
    "toml": keys.table_blocks,
    "ini": keys.table_blocks,
    "conf": _conf_blocks,
    "make": recipes.make_blocks,
    "dockerfile": recipes.docker_blocks,
}
