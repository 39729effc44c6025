"""Vue, Svelte and Astro components, and HTML pages: scripts as code, and the rest as blocks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from findfn.parsing.extract import extract_units, rows_left_out
from findfn.parsing.formats.embedded import Host
from findfn.parsing.formats.paragraphs import code_blocks
from findfn.parsing.formats.sections import Text
from findfn.parsing.languages import Language, detect
from findfn.parsing.unit import Unit

_ELEMENT = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)"
    r"""|<(?P<tag>script|style)(?P<attributes>\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?(?<!/)>"""
    r"(?P<body>(?s:.*?))(?:</(?P=tag)\s*>|\Z)",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\s*---\n(?P<body>(?s:.*?))\n---")
_DIALECT = re.compile(r"""(?<![\w-])(?:lang|type)\s*=\s*["']?(?:\w+/)?([\w+-]+)""", re.IGNORECASE)
_EXTENSIONS = {"ts": "ts", "typescript": "ts", "tsx": "tsx"} | dict.fromkeys(
    ("js", "jsx", "javascript", "module", "babel"), "js"
)


def component_units(path: PurePosixPath, text: str, language: str) -> list[Unit]:
    """A component's name is the container of all that has no other."""
    name = "" if language == "html" else _component_name(path)
    host = Host(text)
    for start, end, kind in _parts(text, language):
        part = text[start:end]
        if grammar := _grammar(kind):
            units = extract_units(part, grammar)
        else:
            units = code_blocks(Text(part, language))
            if name and units:
                units[0].name, units[0].members = f"<{kind}>", (name,)
        for unit in units:
            if name and (unit.name, unit.container) == ("default", ""):
                # `export default {...}` is the component itself.
                unit.name, unit.language = name, language
                continue
            unit.container, unit.language = unit.container or name, language
        host.add(units, part, start.__add__)
    return host.units()


def component_rows_left_out(text: str, language: str) -> list[range]:
    """The lines that no unit is meant to hold: the tags of scripts, their imports and licences."""
    left_out = []
    for start, end, kind in _parts(text, language):
        if grammar := _grammar(kind):
            top, bottom = text.count("\n", 0, start), text.count("\n", 0, end)
            inner = rows_left_out(text[start:end], grammar)
            left_out += [range(top + rows.start, top + rows.stop) for rows in inner]
            left_out += range(top, top + 1), range(bottom, bottom + 1)
    return left_out


def _grammar(kind: str) -> Language | None:
    return detect(PurePosixPath(f"script.{kind}")) if kind in _EXTENSIONS else None


def _component_name(path: PurePosixPath) -> str:
    """`cart/index.vue` and `cart/+page.svelte` are known by their folder."""
    is_unnamed = path.stem.lower() == "index" or path.stem.startswith("+")
    return (is_unnamed and path.parent.name) or path.stem


def _parts(text: str, language: str) -> Iterator[tuple[int, int, str]]:
    """Each is a "template", a "style", or a script with this extension."""
    done = 0
    if language == "astro" and (matter := _FRONT_MATTER.match(text)):
        yield *matter.span("body"), "ts"
        done = matter.end()
    for found in _ELEMENT.finditer(text, done):
        if not (found["body"] or "").strip():
            continue
        dialect = _DIALECT.search(found["attributes"] or "")
        default = "ts" if language == "astro" else "js"
        if found["tag"].lower() == "style":
            part = *found.span(), "style"
        elif extension := _EXTENSIONS.get(dialect[1].lower() if dialect else default):
            part = *found.span("body"), extension
        else:
            continue
        yield done, found.start(), "template"
        yield part
        done = found.end()
    yield done, len(text), "template"
