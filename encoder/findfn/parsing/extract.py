"""Find the methods of a source file."""

import re
from bisect import bisect_left

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.calls import CallResolver
from findfn.parsing.describe import Describer
from findfn.parsing.languages import Language
from findfn.parsing.outline import Outline
from findfn.parsing.recovery import blank_broken_blocks, is_derailed
from findfn.parsing.source import normalise
from findfn.parsing.unit import Unit


def extract_units(text: str, language: Language) -> list[Unit]:
    """Every function and method in `text`, in source order."""
    source = normalise(text)
    if not re.search(language.sign_of_function, source):
        return []
    readable = re.sub(language.noise, _blank_group, source) if language.noise else source
    root = grammar.parse(readable, language)
    methods = _methods(root, readable, source, language)
    if is_derailed(root, language):
        mended = blank_broken_blocks(readable, language)
        rescued = _methods(grammar.parse(mended, language), mended, source, language)
        methods = _merge(rescued, methods)
    return methods


def _blank_group(found: re.Match[bytes]) -> bytes:
    return found[0].replace(found[1], b" " * len(found[1]), 1)


def _merge(rescued: list[Unit], first_reading: list[Unit]) -> list[Unit]:
    """The rescued methods, and those of the first reading that swallow none of them."""
    # Where both readings agree on a method, the first has seen all of its lines.
    unblanked = {(method.container, method.range): method for method in first_reading}
    rescued = [unblanked.get((method.container, method.range), method) for method in rescued]
    names = sorted(method.name_range.start for method in rescued)
    others = [
        method
        for method in first_reading
        if bisect_left(names, method.range.start) == bisect_left(names, method.range.end)
    ]
    return sorted(rescued + others, key=lambda method: method.range.start)


def _methods(root: Node, parsed: bytes, source: bytes, language: Language) -> list[Unit]:
    found = grammar.matches(root, language)
    outline = Outline(found["definition"])
    if not outline.functions:
        return []
    CallResolver(outline, parsed, language).run(found["call"], found["variable"])
    return list(map(Describer(source, language, found).describe, outline.functions))
