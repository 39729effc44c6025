"""A search request, checked, with the filter words taken out of its text."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from findfn.base.errors import FindfnError
from findfn.index.settings import whole_number
from findfn.parsing.formats.file_types import type_named, type_names
from findfn.parsing.origin import Origin, origin_of_path
from findfn.parsing.unit import KIND_NAMES
from findfn.parsing.words import split_words

RANKERS = ("hybrid", "semantic", "lexical", "codehow")
SCOPES = ("workspace", "libraries", "all")
DEFAULT_LIMIT = 10
MAX_LIMIT = 200
MAX_QUERY_LENGTH = 50_000
_MAX_OPTION_LENGTH = 2000
_MAX_FILTERS = 64

Groups = tuple[tuple[str, ...], ...]

_KIND_ALIASES = {"function": "method", "class": "type", "constant": "value"}
_FILTER_WORD = re.compile(
    r'(?<!\S)(path|lang|language|kind):(?!:)(?:"([^"]*)"|(\S+))', re.IGNORECASE
)
# Only these, as `in:` is also a word of prose and of code.
_SCOPE_WORD = re.compile(rf"(?<!\S)in:({'|'.join(SCOPES)}|library|libs)(?!\S)", re.IGNORECASE)
_ABSOLUTE_PATH_WORD = re.compile(r'(?<!\S)path:"?(?:/|[a-z]:\\)', re.IGNORECASE)
_LOCALE_WORD = re.compile(r"language:([a-z]{2}(?:[-_]\w+)?)\W*", re.IGNORECASE)
_TESTS_FOR = re.compile(
    r"(?:(?:the|unit|integration) )*(?:tests? (?:for|of|covering)|(?:specs|tests|(?<=\w )test) (?:for|of|that|covering)) (?=\S)",
    re.IGNORECASE,
)
_DOCS_FOR = re.compile(
    r"(?:the )?(?:docs|documentation|readme|guide) (?:for|of|on|about) (?=\S)", re.IGNORECASE
)
# The habit of web searches: "python sort a list", "sort a list in java".
_LANGUAGE = r"(?:python|java|javascript|typescript|golang|php|ruby|rust|kotlin|c#|c\+\+)"
_NAMED_LANGUAGE = re.compile(
    rf"^(?:in )?{_LANGUAGE}[ ,]+| (?:(?:in|using|with) )?(?<!to )(?<!from ){_LANGUAGE}\??$",
    re.IGNORECASE,
)
_ASKS_FOR = {
    Origin.TEST: r"(?<![a-z])(?:tests?(?![a-z]| (?:if|whether|that|to see|an?|the)\b)|specs? (?:for|of)\b)",
    Origin.VENDORED: r"\b(?:vendored|third.party)\b",
    Origin.INTERNAL: r"\binternal(?:s|ly)?\b",
    Origin.GENERATED: r"\b(?:generated|compiled) (?:code|files?|sources?|js|javascript)\b",
    Origin.EXAMPLE: r"\b(?:(?<!for )examples?|demos?|benchmarks?)\b",
    Origin.DOCS: r"\b(?:docs|documentation|documented|readme|guide|tutorial|changelog|release notes|faq|man page)\b",
}


@dataclass(frozen=True)
class Query:
    text: str
    limit: int = DEFAULT_LIMIT
    ranker: str = "hybrid"
    scope: str = "workspace"
    # A hit must pass every group, by matching any one of its members.
    paths: Groups = ()
    languages: Groups = ()
    kinds: Groups = ()
    explain: bool = False
    # Whether it came from a selection or a pipe, or has several lines.
    is_pasted: bool = False
    # What to search for if a `path:` word names nothing here, as one in a log may.
    fallback: "Query | None" = None

    @classmethod
    def parse(cls, params: Mapping[str, object]) -> "Query":
        """Read the parameters of `findfn/search`."""
        text = _text(params, "query", MAX_QUERY_LENGTH)
        if text is None:
            raise FindfnError("query is missing")
        ranker = _text(params, "ranker") or "hybrid"
        if ranker not in RANKERS:
            raise FindfnError(f"ranker must be one of {', '.join(RANKERS)}, not {ranker!r:.80}")
        lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        is_pasted = _flag(params, "verbatim") or len(lines) > 1
        scope = _text(params, "scope") or "workspace"
        if scope not in SCOPES:
            raise FindfnError(f"scope must be one of {', '.join(SCOPES)}, not {scope!r:.80}")
        if lines and not is_pasted and (named := _SCOPE_WORD.findall(lines[0].lower())):
            scopes = {each if each in SCOPES else "libraries" for each in named}
            scope, lines = (
                "all" if len(scopes) > 1 else scopes.pop(),
                [_SCOPE_WORD.sub("", lines[0])],
            )
        limit = whole_number(params.get("limit"), "limit", 1, MAX_LIMIT) or DEFAULT_LIMIT

        def read(is_text: Callable[[str], object]) -> Query:
            words = defaultdict[str, list[str]](list)

            def take(word: re.Match[str]) -> str:
                if is_text(word[0]):
                    return word[0]
                words[word[1].lower().removesuffix("uage")].append(word[2] or word[3] or "")
                return ""

            def groups(name: str, key: str, check: Callable[[str], str]) -> Groups:
                both = (_texts(params, name), words[key])
                return tuple(tuple(map(check, filter(None, some))) for some in both if any(some))

            return cls(
                text="\n".join(" ".join(_FILTER_WORD.sub(take, line).split()) for line in lines),
                limit=limit,
                ranker=ranker,
                scope=scope,
                paths=groups("path", "path", str),
                languages=groups("language", "lang", _language),
                kinds=groups("kind", "kind", _kind),
                explain=_flag(params, "explain"),
                is_pasted=is_pasted,
            )

        query = read(lambda word: is_pasted or _is_locale(word))
        if query.paths and query.text and _ABSOLUTE_PATH_WORD.search(text) and not is_pasted:
            fallback = read(lambda word: _is_locale(word) or _ABSOLUTE_PATH_WORD.match(word))
            return replace(query, fallback=fallback)
        return query

    @property
    def wants_libraries(self) -> bool:
        return self.scope != "workspace"

    @cached_property
    def is_long(self) -> bool:
        """More than the models read at once, such as a bug report."""
        # Its start is enough to tell, for most.
        # Imported here, as the server needs this module before it needs numpy.
        from findfn.encoder.tokenizer import QUERY_LENGTH

        return any(len(split_words(text)) > QUERY_LENGTH for text in (self.text[:1000], self.text))

    @property
    def subject(self) -> str:
        """The text, less an opening such as "tests for", and a language named at either end."""
        if self.is_long:
            return self.text
        opening = _TESTS_FOR.match(self.text) or _DOCS_FOR.match(self.text)
        text = self.text[opening.end() :] if opening else self.text
        shorter = _NAMED_LANGUAGE.sub("", text)
        return shorter if len(shorter.split()) >= 3 else text

    @property
    def asks_only_for(self) -> Origin:
        if self.is_long:
            return Origin.PRODUCT
        if _DOCS_FOR.match(self.text):
            return Origin.DOCS
        return Origin.TEST if _TESTS_FOR.match(self.text) else Origin.PRODUCT

    @cached_property
    def asks_for(self) -> Origin:
        """The kinds of code, beyond product code, that the text or a path filter names."""
        # Most reports speak of tests, docs or examples, and none asks for them.
        spaced = "" if self.is_long else re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.text).lower()
        origin = Origin(
            sum(kind for kind, pattern in _ASKS_FOR.items() if re.search(pattern, spaced))
        )
        for glob in (glob for group in self.paths for glob in group if not glob.startswith("!")):
            path = PurePosixPath(glob.replace("*", "x"))
            if not path.is_absolute():
                origin |= origin_of_path(path) | origin_of_path(path / "x")
        return origin


def _text(params: Mapping[str, object], name: str, longest: int = _MAX_OPTION_LENGTH) -> str | None:
    value = params.get(name)
    if value is not None and not isinstance(value, str):
        raise FindfnError(f"{name} must be a string, not {value!r:.80}")
    if value and len(value) > longest:
        raise FindfnError(f"{name} is longer than {longest:,} characters")
    return value


def _flag(params: Mapping[str, object], name: str) -> bool:
    value = params.get(name)
    if value is not None and not isinstance(value, bool):
        raise FindfnError(f"{name} must be true or false, not {value!r:.80}")
    return bool(value)


def _texts(params: Mapping[str, object], name: str) -> list[str]:
    """A string, or a list of them."""
    value = params.get(name)
    values = value if isinstance(value, list) else [value]
    if len(values) > _MAX_FILTERS:
        raise FindfnError(f"{name} has more than {_MAX_FILTERS} entries")
    return [_text({name: each}, name) or "" for each in values]


def _is_locale(word: str) -> bool:
    """`language:en` is from a log, but `language:go` is a filter."""
    locale = _LOCALE_WORD.fullmatch(word)
    return bool(locale and not type_named(locale[1]))


def _language(name: str) -> str:
    if language := type_named(name):
        return language
    raise FindfnError(f"unknown language {name!r:.80}; choose from {', '.join(type_names())}")


def _kind(name: str) -> str:
    kind = _KIND_ALIASES.get(name.lower(), name.lower().removesuffix("s"))
    if kind in KIND_NAMES:
        return kind
    raise FindfnError(f"unknown kind {name!r:.80}; choose from {', '.join(KIND_NAMES)}")
