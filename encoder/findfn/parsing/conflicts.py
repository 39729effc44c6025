"""Make a file that is in a merge conflict parse."""

import re

_MARKER = re.compile(r"^(?:(<{7,}|\|{7,}|>{7,})(?: .*)?|(={7,}))$", re.MULTILINE)


def blank_conflicts(text: str) -> str:
    """Empty the marker lines, and the common ancestor that diff3 shows. No line moves."""
    if "<<<<<<<" not in text:
        return text
    pieces: list[str] = []
    done = 0
    markers: list[re.Match[str]] = []
    for marker in _MARKER.finditer(text):
        markers = [marker] if marker[0].startswith("<") else [*markers[-3:], marker]
        if "".join(each[0][0] for each in markers) in ("<=>", "<|=>"):
            start, after_ours, before_theirs, end = *markers[:2], *markers[-2:]
            ours, theirs = (
                text[start.end() : after_ours.start()],
                text[before_theirs.end() : end.start()],
            )
            # Two versions of a line such as `if (a) {` would open two blocks.
            if _unclosed(ours) and _unclosed(theirs):
                theirs = _blank(theirs)
            base = _blank(text[after_ours.start() : before_theirs.end()])
            pieces += text[done : start.start()], ours, base, theirs
            done = end.end()
    return "".join([*pieces, text[done:]])


def _unclosed(code: str) -> int:
    return sum(map(code.count, "({[")) - sum(map(code.count, ")}]"))


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
