"""Where the values of secret keys lie, in any config syntax, and in a broken file too."""

import re
from collections.abc import Iterator

from findfn.parsing.formats.secret_keys import HINT, describes_secret, holds_secrets, is_secret
from findfn.parsing.formats.table import Format

Extent = tuple[int, int]

_KEY_PART = re.compile(r"[\w.-]{0,80}")
_QUOTED = (
    r'"""(?s:.*?)(?:"""|\Z)|' + r"'''(?s:.*?)(?:'''|\Z)|"
    r""""(?:[^"\\]|\\[\s\S])*+"(?!\w)|(?:'(?:[^'\\]|\\(?!'\s)[\s\S]|\\)*+')++(?!\w)|\\"[^"\n]*\\\""""
)
_STRING = re.compile(_QUOTED)
_HEREDOC = re.compile(r"<<[-~]?[\"']?(\w+)[\"']?(\n(?s:.*?))(?:\n[ \t]*\1\b|\Z)")
_ASSIGNMENT = re.compile(r"""(\\?["']\]?)?[ \t]*+(=>|[:?+]*=(?!=)|:)[ \t]*+""")
_SPACES = re.compile(r"[ \t]++(?![{-])")
_LINE_START = re.compile(r"""\n((?:[ \t#;]|- )*+)(?:export +|override +)?["']?\Z""")
_COMMAND = re.compile(r"(?:\n[ \t]*|\b(?:ENV|ARG|SetEnv|set) +\$?)\Z", re.IGNORECASE)
_REST_OF_LINE = re.compile(r"(?:.*\\\n)*+.*")
_LAST_WORD = re.compile(r"\S++(?=[ \t]*(?:\n|\Z))")
_INLINE_VALUE = {
    ":": re.compile(r"""(?:\$\{\{[^{}\n]*\}\}|[^\n,}\]"'<])*+"""),
    "=": re.compile(r"""(?:\$\{\{[^{}\n]*\}\}|[^\s;"'<])*+"""),
    ";": re.compile(r"""[^\n;"'<]*+"""),
}
_LEAF = re.compile(
    rf"(?P<key>\"[^\"\n]*\"|[\w.-]++)[ \t]*(?::(?=[\s\"\[{{])|=(?=[ \"\[{{]))"
    rf"|(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<leaf>{_QUOTED}|(?!- )[^\s,\[\]{{}}]++)"
)
_ELEMENT = re.compile(r"(?:\s[^<>]*)?(?<!/)>")
_XML_TEXT = re.compile(r"<!\[CDATA\[(?s:(.*?))(?:\]\]>|\Z)|<[^<>]*>|([^<]+)")
# The key is itself a value, as in `name: DB_PASSWORD`, and the secret follows or precedes it.
_NAMED = re.compile(
    r"""(?:name|key|variable)["']?(?:\s*[:=>]\s*|\s+(?="))["']?[\w:/]*\Z""", re.IGNORECASE
)
_VALUE_KEY = r"\b(?:parameter)?(?:value|default)"
_ATTRIBUTES = r'(?:\s+[\w:]+="[^"<>]*")*+\s*'
_VALUE_AFTER = re.compile(
    rf"""["']?(?:(?:</\w+|{_ATTRIBUTES})>\s*<(?P<tag>value|string)|(?P<text>)(?={_ATTRIBUTES}>)"""
    rf"""|(?:(?!\b(?:name|key)\W*[:=]|\n\s*- )[^<>}}]){{0,300}}?{_VALUE_KEY}(?=["']?\s*[:=]))""",
    re.IGNORECASE,
)
_VALUE_BEFORE = re.compile(
    rf"""({_VALUE_KEY})["']?\s*[:=][^<>{{}}\n]*[\s,]\s*+["']?(?:name|key)["']?\s*[:=]\s*["']?\Z""",
    re.IGNORECASE,
)
_KUBERNETES_SECRET = re.compile(r"""kind["']?: *["']?Secret\b""")
_KUBERNETES_DATA = re.compile(r"\b(?:data|stringData)(?=\"?:)")
_TABLE_BODY = re.compile(r"\]\]?[ \t]*((?:\n(?![ \t]*\[).*)*+)")
_TABLE_KEY = re.compile(r"\n[ \t]*[\"']?([\w.-]+)")

_WINDOW = 200
_LONGEST_ELEMENT = 10_000


class SecretFinder:
    """Finds each secret key first, and judges from what is around it how far its value goes."""

    def __init__(self, text: str, row: Format) -> None:
        """`text` starts with a line feed, so that every line follows one."""
        self._text, self._layout = text, row.layout
        self._only_quoted, self._is_xml = row.masked == "quoted", row.name == "xml"

    def secrets(self) -> Iterator[Extent]:
        text, done = self._text, 0
        # Unlike `lower`, this keeps the length of any text.
        for hint in HINT.finditer(text.encode("ascii", "replace").lower().decode()):
            if hint.start() < done:
                continue
            before = text[max(hint.start() - 80, 0) : hint.start()]
            start = hint.start() - _length(_KEY_PART, before[::-1], 0)
            done = hint.end() + _length(_KEY_PART, text, hint.end())
            if text[max(start - 4, 0) : done].lower() == "api key":
                start -= 4
            if is_secret(text[start:done]):
                for extent in self._of_key(start, done):
                    done = max(done, extent[1])
                    yield extent
        if _KUBERNETES_SECRET.search(text):
            for document in re.finditer(r"(?:\n(?!---).*)++", text):
                if _KUBERNETES_SECRET.search(document[0]):
                    for key in _KUBERNETES_DATA.finditer(text, *document.span()):
                        yield from self._assigned(*key.span(), is_deep=True)

    def _of_key(self, start: int, end: int) -> Iterator[Extent]:
        text, key = self._text, self._text[start:end]
        window = max(start - _WINDOW, 0)
        before = text[window:start]
        is_deep = holds_secrets(key) and not before.endswith("/")
        if opening := re.search(r"<(\w+:|)\Z", before[-20:]):
            # Without an end tag, `<token>` is more likely a placeholder than an element.
            is_closed = text.find(f"</{opening[1]}{key}", end, end + _LONGEST_ELEMENT) >= 0
            if is_closed or self._is_xml:
                yield from self._element(end, is_deep and is_closed)
        elif _ASSIGNMENT.match(text, end):
            yield from self._assigned(start, end, is_deep)
        elif before.endswith("[") and (table := _TABLE_BODY.match(text, end)):
            for inner in _TABLE_KEY.finditer(text, *table.span(1)) if is_deep else ():
                yield from self._assigned(*inner.span(1), is_deep=True)
        elif _NAMED.search(before[-40:]):
            if after := _VALUE_AFTER.match(text, end):
                if after["tag"] or after["text"] is not None:
                    yield from self._element(after.end(), is_deep=False)
                else:
                    name = after.end() - len(after[0].rsplit(maxsplit=1)[-1])
                    yield from self._assigned(name, after.end(), is_deep=True)
            elif earlier := _VALUE_BEFORE.search(before):
                yield from self._assigned(window + earlier.start(1), window + earlier.end(1), False)
        elif gap := _SPACES.match(text, end):
            if key.startswith("--"):
                yield from self._value(gap.end(), _INLINE_VALUE["="])
            elif self._layout not in ("yaml", "make") and _COMMAND.search(before[-40:]):
                # A file of no known type may be prose, where more than one word follows.
                plain = _LAST_WORD if self._layout == "paragraphs" else _REST_OF_LINE
                yield from self._value(gap.end(), plain)

    def _assigned(self, start: int, end: int, is_deep: bool) -> Iterator[Extent]:
        """The value of the key at `start`. With `is_deep`, also the values of the keys inside it."""
        text = self._text
        if not (sign := _ASSIGNMENT.match(text, end)):
            return
        at, mark = sign.end(), sign[2][-1]
        line = _LINE_START.search(text, max(start - _WINDOW, 0), start)
        if self._layout == "make" and mark == ":" and line and not line[1]:
            return
        if self._layout == "json":
            at += _length(re.compile(r"\s*"), text, at)
        is_in_string = text[start - 1] in "\"'" and not sign[1]
        if text.startswith(("[", "{"), at) and self._is_structure(at):
            if is_deep:
                yield from self._leaves(at, len(text), is_bracketed=True)
        elif not line or is_in_string or self._layout in ("json", "dockerfile"):
            is_listed = is_in_string or text[start - 1] == ";"
            plain = _INLINE_VALUE[":" if mark == ":" else ";" if is_listed else "="]
            yield from self._value(at, plain)
        else:
            yield from self._lines(at, len(line[1]), is_deep)

    def _is_structure(self, at: int) -> bool:
        """Whether a bracket opens a list or a table, and is not a password's first character."""
        has_brackets = self._layout in ("json", "toml", "yaml") or self._only_quoted
        return (has_brackets and not self._text.startswith("{{", at)) or self._text[
            at + 1 : at + 2
        ] in "\n \"'"

    def _lines(self, at: int, indent: int, is_deep: bool) -> Iterator[Extent]:
        """A value that has the rest of its line, and the lines that are indented below it."""
        text = self._text
        line_end = at + _length(_REST_OF_LINE, text, at)
        is_yaml = self._layout == "yaml"
        value = text[at:line_end]
        value = (f" {value}".partition(" #")[0][1:] if is_yaml else value).rstrip()
        is_empty = not value or (is_yaml and bool(re.fullmatch(r"[&!]\S+", value)))
        items = rf"|[ \t]{{{indent}}}- .*" if is_empty and is_yaml else ""
        below = re.compile(rf"(?:\n+(?:[ \t]{{{indent + 1}}}.*{items}))*+")
        end = line_end + _length(below, text, line_end)
        if self._only_quoted or _STRING.match(text, at) or value.startswith("<<"):
            yield from self._value(at, _REST_OF_LINE)
            return
        if not is_empty or not is_yaml:
            yield at, at + len(value)
        if is_empty and re.match(
            r"\s*(?:- |[\[{#]|\S+:\s)", text[line_end : min(end, line_end + 200)]
        ):
            if is_deep:
                yield from self._leaves(line_end, end, is_bracketed=False)
        elif self._layout != "make":
            yield line_end, end

    def _value(self, at: int, plain: re.Pattern[str]) -> Iterator[Extent]:
        text = self._text
        if heredoc := _HEREDOC.match(text, at):
            yield heredoc.span(2)
        elif string := _STRING.match(text, at):
            yield _inside(string)
        elif text.startswith(("'", '"'), at):
            yield at + 1, at + _length(_REST_OF_LINE, text, at)
        elif not self._only_quoted:
            yield at, at + _length(plain, text, at)

    def _leaves(self, start: int, end: int, is_bracketed: bool) -> Iterator[Extent]:
        """The values in a list or a table. Its keys stay, and so do the values that are no secret."""
        depth, is_about = 0, False
        for token in _LEAF.finditer(self._text, start, end):
            if token["key"]:
                is_about = describes_secret(token["key"])
            elif token["leaf"]:
                is_quoted = token["leaf"][0] in "\"'"
                if not is_about and (is_quoted or not self._only_quoted):
                    yield _inside(token) if is_quoted else token.span()
            else:
                depth, is_about = depth + (1 if token["open"] else -1), False
                if is_bracketed and not depth:
                    return

    def _element(self, name_end: int, is_deep: bool) -> Iterator[Extent]:
        """The text and the `value` attribute of the XML element whose start tag is open here."""
        text, depth = self._text, 1
        if value := re.compile(r"[^<>]*?\s(value)=").match(text, name_end):
            yield from self._assigned(*value.span(1), is_deep=False)
        if not (tag := _ELEMENT.match(text, name_end)):
            return
        for token in _XML_TEXT.finditer(text, tag.end()):
            if token.lastindex:
                if depth == 1 or is_deep:
                    yield token.span(token.lastindex)
            elif token[0].startswith("</"):
                depth -= 1
            elif not token[0].endswith(("/>", "-->")):
                depth += 1
            if not depth or (depth > 1 and not is_deep):
                return


def _length(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() - at if found else 0


def _inside(string: re.Match[str]) -> Extent:
    """A string without its quotes."""
    quotes = 3 if string[0].startswith(('"""', "'''")) else 2 if string[0][0] == "\\" else 1
    return string.start() + quotes, string.end() - quotes
