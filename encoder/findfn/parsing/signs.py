"""What a file's text says of its language, where several share its extension."""

import re

# Several languages use these, so the text decides. Most are Drupal's.
_SHARED = frozenset(".inc .module .install .theme .profile .engine .test".split())
# Signs of C++. Each starts with a plain character, which makes a search several times faster.
_CPP_LINE = re.compile(
    r"\n[ \t]*+(?:class \w[\w ]*+\s*[:{;]|(?:inline )?namespace[\w: ]*+\s*[{(]|template *<"
    r"|p(?:ublic|rivate|rotected) *:|using [\w:]+(?: \w+)? *[=;]|enum class |virtual \w+ [\w*&]+\("
    r"|# *include *(?:<\w+>|.\S+\.hpp)|constexpr |extern .C\+\+"
    r"|(?:struct|class) \w+ *(?:final|:[ \w:<>]+\s*\{))"
)
_CPP_SCOPE = re.compile(r"::(?<=\w::)[\w~]+[^\n*]{0,200}[;{]\n")
_CPP_MEMBER = re.compile(r"\)(?: const| noexcept| override)+\s*[{;]|\) : \w+[({].*[{}]\n")
_CPP_STRUCT = re.compile(r"struct [\w ]++\s*+\{[^{}\\]{0,5000}\)\s*+\{")
_C_LINE = re.compile(
    r"^(?:# *(?:include *[<\"]|define \w|ifn?def )|static \w.*[({;]$)", re.MULTILINE
)
_OBJC_LINE = re.compile(
    r"\n(?:@(?:interface|implementation|protocol|class|import) |#import [<\"].*\.h)"
)
_OBJC_METHOD = re.compile(r"^[-+] ?\(\w", re.MULTILINE)
_C_COMMENT = re.compile(r"^(?://|/\*)", re.MULTILINE)
# Prolog shares `.pl`, and Mercury and Wolfram share `.m`.
_RULE = re.compile(r"^(?::-|[a-z]\w*\(.*\) *:-)", re.MULTILINE)
_WOLFRAM = re.compile(r"^(?:\(\*|BeginPackage\[)", re.MULTILINE)
_PERL_LINE = re.compile(r"^(?:#!.*perl|use [\w:.]+.*;)", re.MULTILINE)


def language_by_text(suffix: str, text: str) -> str | None:
    """A language's name; "" for one without a grammar; None where the extension decides."""
    extension = suffix.lower()
    if extension in _SHARED and text[:200].lstrip().startswith("<?php"):
        return "php"
    if extension == ".h" or suffix == ".C" or (extension == ".inc" and _C_LINE.search(text)):
        lines = "\n" + text.replace("\r\n", "\n")
        if _OBJC_LINE.search(lines):
            return "objc"
        signs = (_CPP_LINE, _CPP_SCOPE, _CPP_MEMBER, _CPP_STRUCT)
        return "cpp" if any(sign.search(lines) for sign in signs) else "c"
    if extension == ".m":
        if _OBJC_LINE.search("\n" + text) or _C_LINE.search(text) or _C_COMMENT.search(text):
            return "objc"
        if _RULE.search(text) or _WOLFRAM.search(text):
            return ""
        return "objc" if _OBJC_METHOD.search(text) or not text else "matlab"
    if extension == ".pl" and _RULE.search(text) and not _PERL_LINE.search(text):
        return ""
    return "perl" if extension in (".t", ".cgi") and _PERL_LINE.search(text) else None
