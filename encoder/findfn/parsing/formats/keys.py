"""Config files, by key. Patterns find the keys, so a broken file is read as far as it goes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from findfn.parsing.docs import comment_text
from findfn.parsing.formats.paragraphs import code_blocks
from findfn.parsing.formats.sections import Section, Text, blocks_of
from findfn.parsing.unit import Unit

# A key with more lines than this is divided by the keys inside it.
_LONG = 50
_SHORT_VALUE = 5
_MAX_DEPTH = 6
_COMMENTS = ("#", ";", "//", "/*", "* ", "*/")


@dataclass(slots=True)
class Key:
    level: int
    label: str
    row: int
    # A title that stands without its parents' names, as a table's or a list item's does.
    title: str = ""
    children: list["Key"] = field(default_factory=list)


_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_YAML_KEY = re.compile(
    r"\n(?P<document>---)(?=\s)"
    r"|\n(?P<indent>[ \t]*+)(?=(?P<dash>-\s)|[^#\n])(?P<item>(?:- +)*+)"
    rf"(?:(?P<key>{_QUOTED}|[^\s#\"'{{\[](?:[^\n:]|:(?=\S))*+) *:(?=\s)"
    # The lines of a block scalar are no keys.
    r"(?: +[|>].*(?:\n(?:(?P=indent)(?(dash)  )[ \t].*|[ \t]*(?=\n)))*+)?|(?(dash)|(?!)))"
)
_NAMING_KEYS = ("name", "id", "alert", "record", "job_name", "title", "repo", "uses", "run")
_JSON_TOKEN = re.compile(
    rf"(?P<key>{_QUOTED}|[\w$]++)(?P<colon>\s*+:)?|(?P<open>[{{\[])|(?P<close>[}}\]])"
    r"|//.*|/\*(?s:.*?)(?:\*/|\Z)|[\"'].*"
)
_TABLE_OR_KEY = re.compile(
    r"\n[ \t]*+(?:(?P<table>\[\[?[^\[\]\n,]+\]\]?)[ \t]*+(?=[#;\n])"
    rf"|(?:export )?(?P<key>(?:[\w.*/@-]++|{_QUOTED})++)[ \t]*[=:]"
    r"(?:[ \t]*(?P<quotes>\"\"\"|''')(?s:.*?)(?:(?P=quotes)|\Z)|(?:.*\\\n)*+))"
)


def yaml_blocks(text: Text) -> list[Unit]:
    documents = [Key(-1, "", 0)]
    keys = [documents[0]]
    for row, found in text.find(_YAML_KEY):
        if found["document"]:
            documents.append(Key(-1, "", row))
            keys.append(documents[-1])
            continue
        # A list may stand at the indentation of its key, so an item counts as half a step deeper.
        level = 2 * len(found["indent"])
        if found["dash"]:
            keys.append(Key(level + 1, "", row))
        if found["key"]:
            keys.append(Key(level + 2 * len(found["item"]), _unquoted(found["key"]), row))
    _nest(keys)
    for key in keys:
        if not key.label and key.level >= 0:
            _name_item(text, key)
    tops = [top for each in documents for top in _resource(text, each) or each.children]
    return _blocks(text, tops)


def json_blocks(text: Text) -> list[Unit]:
    keys, depth, last_row = [], 0, -1
    # Whether the last token was a key, whose value is then no item of a list.
    is_value = True
    for row, found in text.find(_JSON_TOKEN):
        if found["colon"]:
            # Blocks are whole lines, so of the later keys on a line only the outermost count.
            if row > last_row or depth == 1:
                keys.append(Key(2 * depth, _unquoted(found["key"]), row))
            last_row = row
        elif found["open"]:
            if depth and not is_value and row > last_row:
                keys.append(Key(2 * depth + 1, "", row))
            depth += 1
        elif found["close"]:
            depth = max(depth - 1, 0)
        is_value = bool(found["colon"])
    tops = _nest(keys)
    for key in keys:
        if not key.label:
            _name_item(text, key)
    return _blocks(text, tops)


def table_blocks(text: Text) -> list[Unit]:
    """TOML, INI and properties."""
    keys = [
        Key(0, found["table"], row, found["table"])
        if found["table"]
        else Key(1, _unquoted(found["key"]), row)
        for row, found in text.find(_TABLE_OR_KEY)
    ]
    return _blocks(text, _nest(keys))


def _unquoted(key: str) -> str:
    return key.strip().strip("\"'") or key


def _nest(keys: Iterable[Key]) -> list[Key]:
    """Give each key its children, and return the outermost."""
    path = [root := Key(-2, "", 0)]
    for key in keys:
        while path[-1].level >= key.level:
            path.pop()
        path[-1].children.append(key)
        path.append(key)
    return root.children


def _value(text: Text, key: Key) -> str:
    line = text.rows[key.row][:300]
    return line.partition(key.label)[2].partition(":")[2].partition(" #")[0].strip(" \t\"',|>")


def _child(key: Key, label: str) -> Key | None:
    return next((child for child in key.children if child.label == label), None)


def _name_item(text: Text, item: Key) -> None:
    """An item of a list is titled by its name, or else by its first line."""
    for label in _NAMING_KEYS if item.children else ():
        if (key := _child(item, label)) and (value := _value(text, key)):
            item.title = item.label = value
            return
    line = text.rows[item.children[0].row if item.children else item.row][:200]
    item.title = item.label = line.strip(" \t-,{[").strip() or "-"


def _resource(text: Text, document: Key) -> list[Key]:
    """A Kubernetes resource is one thing, titled like `Deployment web`."""
    kind, metadata = _child(document, "kind"), _child(document, "metadata")
    if not (kind and metadata and (name := _child(metadata, "name"))):
        return []
    document.label = _value(text, name)
    document.title = f"{_value(text, kind)} {document.label}"
    document.row = document.children[0].row
    return [document]


def _blocks(text: Text, keys: list[Key]) -> list[Unit]:
    if not keys:
        return code_blocks(text)
    return blocks_of(text, _sections(text, keys, len(text.rows), "", "", 0), list_titles=True)


def _sections(
    text: Text, keys: list[Key], end: int, container: str, path: str, depth: int
) -> Iterator[Section]:
    starts = [text.top_of(key.row, _COMMENTS) for key in keys]
    for key, start, stop in zip(keys, starts, [*starts[1:], end], strict=True):
        size = len(text.lines.trimmed(range(key.row, stop)))
        title = key.title or path + key.label
        doc = comment_text("\n".join(text.rows[start : key.row])) if start < key.row else ""
        parent = (path[:-1] or container) if key.title else container
        section = Section(start, title, key.label, key.row, parent, doc.lstrip("; "))
        section.names = (key.label.strip("[]") or key.label,)
        if not (depth < _MAX_DEPTH and key.children and (size > _LONG or _is_catalog(key, depth))):
            has_keys = key.title or any(each.children or not each.title for each in key.children)
            section.is_minor = size <= (1 + min(depth, 1) if has_keys else _SHORT_VALUE)
            yield section
            continue
        inner = (title, "") if key.title else (container, title + ".")
        first, *others = _sections(text, key.children, stop, *inner, depth + 1)
        first.start, first.doc = start, first.doc or section.doc
        first.names += section.names
        yield from (first, *others)


def _is_catalog(key: Key, depth: int) -> bool:
    """Whether a key only holds named things, as `jobs` and `services` do."""
    return not (depth or key.title) and all(
        len(child.children) > 1 and not child.title for child in key.children
    )
