"""Doc comments: their prose, and its first sentence."""

import re

MAX_SUMMARY_LENGTH = 300
_MAX_DOC_LENGTH = 4000

_COMMENT_MARKS = re.compile(
    r"^[ \t]*(?:/\*[*!]*<?|//[/!]*|#+:?|\*+(?!/)|=begin|=end)?[ \t]*", re.MULTILINE
)
_COMMENT_END = re.compile(r"\*/$", re.MULTILINE)
_STRING_START = re.compile(r"""\A[a-zA-Z]{0,2}["']{1,3}|\A""")
_INLINE_TAG = re.compile(
    r"\{@\w+\s*#?([^{}]*)\}|<(?:see|\w*paramref) \w+=\"(?:\w:)?([^\"]*)\" ?/?>"
)
_MARKUP = re.compile(
    r"</?(?:summary|remarks|para|see|code|c|tt|b|i|em|strong|p|pre|a|br|ul|li)(?: [^<>]*|/)?>"
    r"|[@\\](?:brief|short|summary|description|desc|[acp])\b|:(?:\w+:)+(?=`)|`"
)
_SECTION = re.compile(
    r"[@\\]\w|<[a-z]\w*[ >/]|:\w+[ :]|>>>|(?:Args|Arguments|Parameters|Returns|Raises):$"
)
_DIRECTIVE = re.compile(
    r"eslint-|prettier-|rubocop:|pylint:|nolint|go:\w|noinspection|NOLINT|:nodoc:|\\fn |@ts-"
    r"|shellcheck |luacheck:"
)
# GTK-Doc puts the name and the parameters before the description.
_GTK_HEADER = re.compile(r"\A\w+:(?: \(.*\))?\n(?:@(?:.+\n)+)?\n")
_RULE = re.compile(r"[-=*#~_/+ ]*$")
_SENTENCE_END = re.compile(
    r"[.!?。](?:(?<=。)|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\.\..)(?= |$))"
)


def comment_text(comment: str, marks: str = "") -> str:
    """`marks` are a language's `comment_marks`."""
    comment = comment[:_MAX_DOC_LENGTH]
    if marks:
        comment = re.sub(
            marks, lambda found: "".join(found.groups("")), comment, flags=re.MULTILINE
        )
    return _COMMENT_MARKS.sub("", _COMMENT_END.sub("", comment)).strip()


def docstring_text(literal: str) -> str:
    text = _STRING_START.sub("", literal[:_MAX_DOC_LENGTH], 1)
    return (text[:-3] + text[-3:].rstrip("\"'")).strip()


def first_sentence(doc: str) -> str:
    """The first sentence, without markup. A doc that opens with a tag such as `@param` has none."""
    start = _GTK_HEADER.sub("", doc)[: 3 * MAX_SUMMARY_LENGTH]
    prose = _INLINE_TAG.sub(lambda tag: tag[1] or tag[2] or "", start)
    prose = _MARKUP.sub("", prose)
    lines: list[str] = []
    for line in map(str.strip, prose.split("\n")):
        if _RULE.match(line) or _DIRECTIVE.match(line):
            if lines:
                break
        elif _SECTION.match(line):
            break
        else:
            lines.append(line.rstrip("* "))
    paragraph = " ".join(" ".join(lines).split())
    end = _SENTENCE_END.search(paragraph)
    return paragraph[: end.end() if end else None][:MAX_SUMMARY_LENGTH]
