"""The files that are refused for what they hold."""

import re
from string import digits

from findfn.parsing.formats.table import UNKNOWN, Format

MAX_LINE_LENGTH = 100_000
# Minified code: most of the file lies in lines longer than this, and they hold statements.
_LONG_LINE = 1000
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?""")
_STATEMENT = re.compile(r"\) ?\{|[\w)]=>|;|\{[a-z-]+:[^,{}]*+\}(?![,\]}])")
_QT_TRANSLATION = re.compile(r"<\?xml[^>]*>\s*<!DOCTYPE TS>")

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[nr])*+(?:[\w+/]{40}|[\w-]+: )"
    r"|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1\w{50}|---- BEGIN SSH2 ENCRYPTED PRIVATE KEY"
)
_KEY_FILE = re.compile(r"\s*(?:-----BEGIN|---- BEGIN|PuTTY|Bag Attributes|# created:|AGE-)")
_KUBECONFIG = re.compile(r"\bclient-key-data: *\w")

# Below the first size nothing is data. Past the second, all is but docs, code and schemas.
_SMALL, _LARGE = 16_000, 200_000
_SAMPLE = 50_000
_DESCRIBES_SOMETHING = re.compile(
    r"openapi|swagger|json-schema\.org|AWSTemplate|apiVersion|<[Pp]roject"
)
_KEY = re.compile(r"""(?<![\w-])[\w-]++(?=["']?:\s|":)|(?<=<)[\w:]++""")
_DUMP = re.compile(r"\n(?:INSERT INTO|\(|\d+\t)", re.IGNORECASE)
_LOG_LINE = re.compile(r"\n\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T]|\w{3} +\d+ )?\d\d:\d\d:\d\d")


def reason_to_refuse(text: str, row: Format | None) -> str:
    """Why a text is not indexed, or "". `row` is None for a language with a grammar."""
    if "\0" in text and len(_CONTROL.findall(text, 0, 8000)) > 0.04 * min(len(text), 8000):
        return "binary"
    if _is_key(text, row):
        return "secret"
    if row is None:
        return "translation" if _QT_TRANSLATION.match(text) else _too_dense(text)
    if "\0" in text and row.name == "text":
        return "binary"
    if row.layout == "notebook":
        return ""
    if row.name == "text" and len(_LOG_LINE.findall(text, 0, _SAMPLE)) > max(
        text.count("\n", 0, _SAMPLE) // 2, 5
    ):
        return "log"
    return "data" if len(text) > _SMALL and _is_data(text, row) else _too_dense(text)


def _too_dense(text: str) -> str:
    """One long line of data, such as a table or an image, does not cost a file its other lines."""
    # A long line fills one of these windows.
    half = _LONG_LINE // 2
    if all(text.find("\n", at - half, at) >= 0 for at in range(half, len(text) + 1, half)):
        return ""
    long_lines = [line for line in text.split("\n") if len(line) > _LONG_LINE]
    code = [line for line in long_lines if _is_code(line)]
    if sum(map(len, code)) * 2 > len(text):
        return "minified"
    longest = max(long_lines, key=len, default="")
    if len(longest) > MAX_LINE_LENGTH and (longest in code or longest.strip() == text.strip()):
        return "line too long"
    return ""


def _is_code(line: str) -> bool:
    if line.count("{") <= 10:
        return False
    bare = _STRING.sub("", line)
    return len(_STATEMENT.findall(bare)) > max(10, len(line) // 1000)


def _is_key(text: str, row: Format | None) -> bool:
    """A program, a doc or a config file that only quotes a key is still read."""
    name = row.name if row else ""
    if name == "yaml" and "current-context" in text and _KUBECONFIG.search(text):
        return True
    is_account = name == "json" and '"private_key"' in text
    could_be = row is UNKNOWN or is_account or _KEY_FILE.match(text)
    return bool(could_be and _PRIVATE_KEY.search(text))


def _is_data(text: str, row: Format) -> bool:
    middle = max(len(text) - _SAMPLE, 0) // 2
    sample = text[middle : middle + _SAMPLE]
    lines = sample.count("\n") + 1
    if row.name in ("json", "yaml", "xml", "toml"):
        if _DESCRIBES_SOMETHING.search(text, 0, 2000) and len(sample) < 200 * lines:
            return False
        if len(text) > _LARGE or len(sample) > 1000 * lines:
            return True
        # Records repeat a few keys. So do workflows, but those are seldom as long.
        keys = _KEY.findall(sample)
        repeats = len(keys) / max(len(set(keys)), 1)
        if row.name == "json":
            return repeats > 15 or len(keys) * 10 < lines
        return repeats > 40 and len(text) > 3 * _SMALL
    if row.name == "sql":
        return len(_DUMP.findall(sample)) * 2 > lines or len(sample) > 1000 * lines
    if row.name == "text":
        # Prose and code come in paragraphs. Lists of words and tables of numbers do not.
        is_list = "\n\n" not in sample and (len(text) > _LARGE or sample.count(" ") < lines)
        return (
            is_list
            or len(sample) > 1000 * lines
            or sum(map(sample.count, digits)) * 4 > len(sample)
        )
    return row.name == "html" and len(text) > _LARGE
