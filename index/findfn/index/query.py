"""A search request, checked, with the filter words taken out of its text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from findfn.index.settings import whole_number
from findfn.parsing.errors import FindfnError
from findfn.parsing.file_types import type_named, type_names
from findfn.parsing.origin import Origin, origin_of_path

RANKERS = ("hybrid", "semantic", "lexical")
DEFAULT_LIMIT = 10
MAX_LIMIT = 200
MAX_QUERY_LENGTH = 2000

_FILTER_WORD = re.compile(r'(?<!\S)(path|lang|language):(?!:)(?:"([^"]*)"|(\S+))', re.IGNORECASE)
_TESTS_FOR = re.compile(
    r"(?:(?:the|unit|integration) )*(?:tests?|specs) (?:for|of|that|covering) (?=\S)", re.IGNORECASE
)
# The habit of web searches: "python sort a list", "sort a list in java".
_LANGUAGE = r"(?:python|java|javascript|typescript|golang|php|ruby|rust|kotlin|c#|c\+\+)"
_NAMED_LANGUAGE = re.compile(
    rf"^(?:in )?{_LANGUAGE}[ ,]+| (?:(?:in|using|with) )?(?<!to )(?<!from ){_LANGUAGE}\??$",
    re.IGNORECASE,
)
_ASKS_FOR = {
    Origin.TEST: r"(?<![a-z])(?:tests?(?![a-z]| (?:if|whether|an?|the)\b)|specs? (?:for|of)\b)",
    Origin.VENDORED: r"\b(?:vendored|third.party)\b",
    Origin.GENERATED: r"\b(?:generated|compiled) (?:code|files?|sources?|js|javascript)\b",
    Origin.EXAMPLE: r"\b(?:examples?|demos?|benchmarks?)\b",
}


@dataclass(frozen=True)
class Query:
    text: str
    limit: int = DEFAULT_LIMIT
    ranker: str = "hybrid"
    # A hit must pass every group, by matching any one of its members.
    paths: tuple[tuple[str, ...], ...] = ()
    languages: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def parse(cls, params: Mapping[str, object]) -> Self:
        """Read the parameters of `findfn/search`."""
        text = _text(params, "query")
        if text is None:
            raise FindfnError("query is missing")
        ranker = _text(params, "ranker") or "hybrid"
        if ranker not in RANKERS:
            raise FindfnError(f"ranker must be one of {', '.join(RANKERS)}, not {ranker!r:.80}")
        words = [(m[1].lower(), m[2] or m[3] or "") for m in _FILTER_WORD.finditer(text)]
        paths = [[_text(params, "path")], [value for key, value in words if key == "path"]]
        languages = [[_text(params, "language")], [value for key, value in words if key != "path"]]
        return cls(
            text=" ".join(_FILTER_WORD.sub("", text).split()),
            limit=whole_number(params.get("limit"), "limit", 1, MAX_LIMIT) or DEFAULT_LIMIT,
            ranker=ranker,
            paths=tuple(tuple(filter(None, group)) for group in paths if any(group)),
            languages=tuple(tuple(map(_language, filter(None, g))) for g in languages if any(g)),
        )

    @property
    def subject(self) -> str:
        """The text, less an opening such as "tests for", and a language named at either end."""
        opening = _TESTS_FOR.match(self.text)
        text = self.text[opening.end() :] if opening else self.text
        shorter = _NAMED_LANGUAGE.sub("", text)
        return shorter if len(shorter.split()) >= 3 else text

    @property
    def asks_only_for(self) -> Origin:
        return Origin.TEST if _TESTS_FOR.match(self.text) else Origin.PRODUCT

    @property
    def asks_for(self) -> Origin:
        """The kinds of code, beyond product code, that the text or a path filter names."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.text).lower()
        origin = Origin(
            sum(kind for kind, pattern in _ASKS_FOR.items() if re.search(pattern, spaced))
        )
        for glob in (glob for group in self.paths for glob in group if not glob.startswith("!")):
            path = PurePosixPath(glob.replace("*", "x"))
            if not path.is_absolute():
                origin |= origin_of_path(path) | origin_of_path(path / "x")
        return origin


def _text(params: Mapping[str, object], name: str) -> str | None:
    value = params.get(name)
    if value is not None and not isinstance(value, str):
        raise FindfnError(f"{name} must be a string, not {value!r:.80}")
    if value and len(value) > MAX_QUERY_LENGTH:
        raise FindfnError(f"{name} is longer than {MAX_QUERY_LENGTH} characters")
    return value


def _language(name: str) -> str:
    if language := type_named(name):
        return language
    raise FindfnError(f"unknown language {name!r:.80}; choose from {', '.join(type_names())}")
