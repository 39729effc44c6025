"""The frames in pasted text, whichever runtime printed them."""

import re
from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

# Every repeat is bounded or starts a word, so that time grows only with the text.
_PATH = r"""(?<![^\s"'`(<\[,=])(?P<path>[^\s"'`()<>\[\],=]{1,400}\.[A-Za-z]\w{0,7})"""
_LINE = r"(?P<line>\d{1,7})"
_NAME = r"(?P<name>[^\s(]{1,300}+)"
# Spaces, and no line break: an editor's input box joins the lines of what is pasted into it.
_ANY_PATH = r"(?P<path>(?:(?! at )[^\n]){1,400}?\.[A-Za-z]\w{0,7})"
_JVM = rf"\bat (?:[^\s(/]{{0,80}}+/){{0,2}}{_NAME}\((?P<path>[\w$-]+\.\w+)(?::{_LINE})?\)"
# Where two patterns find one frame, the earlier counts.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        # Python, and IPython
        rf'File "(?P<path>[^"\n]{{1,400}})"(?=,? (?:line|in) )(?:, line {_LINE})?(?:,? in {_NAME})?',
        rf"File {_PATH}:{_LINE}, in {_NAME}",
        _JVM,
        # PHP names the function that the line calls, and not the one that it is in.
        rf"#\d+ (?P<path>[^\n#]{{1,400}}?\.\w+)\({_LINE}\): ",
        # .NET
        rf"\bat (?=[\w`+]++\.[\w`+]++\.){_NAME}\([^()\n]{{0,400}}\)(?: in {_ANY_PATH}:line {_LINE})?",
        # V8 and Dart; Firefox and Safari
        rf"(?:\bat (?:async |new )?|#\d+ ++){_NAME}(?: \[as \w+\])? \({_ANY_PATH}(?:\?\S{{0,80}}?)?:{_LINE}(?::\d+)?\)",
        rf"(?<!\S)(?P<name>[\w$./<*]{{1,300}}+)@(?P<path>\w+:\S{{1,400}}?\.\w+)(?:\?\S{{0,80}}?)?:{_LINE}",
        # Go and Rust give the function a line of its own.
        rf"(?<!\S)(?P<name>\S{{1,300}}\w)\([^()\n]{{0,400}}\)\s++(?P<path>\S{{1,400}}\.go):{_LINE}",
        rf"\b\d+: (?:0x\w+ - )?(?P<name>\S{{1,300}}+(?: as \S++)?)\s++at (?P<path>\S{{1,400}}\.rs):{_LINE}",
        # GDB and the sanitizers; LLDB
        rf"#\d+ ++(?:0x\w+ in )?{_NAME}[^\n#]{{0,400}}? {_PATH}:{_LINE}",
        rf"frame #\d+: [^\n`]{{0,80}}`{_NAME}[^\n#]{{0,400}}? at {_PATH}:{_LINE}",
        # Ruby, Lua and pytest; Elixir
        rf"{_PATH}:{_LINE}: ?in (?:(?:function|method|local|upvalue|field) )?[`']?"
        r"(?:(?:block|rescue|ensure)(?: \(\d+ levels\))? in )*(?P<name>[^\s']{1,300})",
        rf"{_PATH}:{_LINE}: (?P<name>[\w.?!]{{1,300}})/\d",
        # A Linux oops
        r"(?<![\w.])(?<!\? )(?P<name>\w{1,100}+)[\w.]{0,30}\+0x\w+/0x",
        # Any other place: a log's prefix, a compiler's message, Perl's and PHP's errors
        rf"{_PATH}(?::|\(|#L|,? (?:on )?line ){_LINE}",
    )
]
_HEADING = re.compile(r"most recent call (?:last|first)|Caused by:")
_IDENTIFIER = re.compile(r"[^\W\d]\w*[?!]?")
# Most lines have no frame, and need not be read once for each pattern.
_SIGN = re.compile(r"""\.\w{1,8}(?:["?]|[:(]\d|#L|,? (?:on )?line )|\bat [\w$]+\.|\+0x""")


class Frame(NamedTuple):
    # The folders and the file, on the machine that printed it. Empty if it gave none.
    path: tuple[str, ...]
    # Zero-based.
    line: int | None
    # The parts of the function's full name, outermost first.
    names: tuple[str, ...]


def frames_in(text: str) -> list[Frame]:
    """Innermost first. Of errors that caused each other, the first to happen comes first."""
    if not (text := _telling_lines(text)):
        return []
    found: dict[int, Frame] = {}
    taken: set[int] = set()
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            ends = {match.end(group) for group in ("name", "path") if match.groupdict().get(group)}
            if taken.isdisjoint(ends):
                found[max(ends)] = _frame(match)
                taken |= ends
    headings = list(_HEADING.finditer(text))
    starts = [heading.start() for heading in headings]
    frames: list[Frame] = []
    for number, places in groupby(sorted(found), lambda place: bisect_right(starts, place)):
        heading = headings[number - 1][0] if number else ""
        stack = [found[place] for place in places]
        is_python = any(f.names and f.path and f.path[-1].endswith(".py") for f in stack)
        if heading.endswith("last") or (is_python and not heading.endswith("first")):
            stack.reverse()
        frames = stack + frames if heading == "Caused by:" else frames + stack
    return list(dict.fromkeys(frames))


def _telling_lines(text: str) -> str:
    """Each that may end a frame, with the one before it, and the headings."""
    lines = text.split("\n")
    has_sign = [bool(_SIGN.search(line)) for line in lines]
    return "\n".join(
        line for at, line in enumerate(lines) if any(has_sign[at : at + 2]) or _HEADING.search(line)
    )


def path_parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", path.casefold()) if part.strip("."))


def _frame(match: re.Match[str]) -> Frame:
    groups = match.groupdict()
    # Generic arguments and the likes of `<module>` and `{closure}` name no function.
    name = re.sub(r"<\w+>(?![db]__)|\{+closure.*|::h\w{16}$", " ", groups.get("name") or "")
    names = tuple(_IDENTIFIER.findall(name))
    path = path_parts(groups.get("path") or "")
    if match.re.pattern == _JVM:
        # Its package stands for its folders.
        path = (*re.findall(r"(?<![\w$])([a-z]\w*)\.", name), *path)
    return Frame(path, int(groups["line"]) - 1 if groups.get("line") else None, names)
