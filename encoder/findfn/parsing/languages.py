"""The supported languages. Adding one takes a row here and a file in `queries/`."""

import re
from dataclasses import dataclass
from pathlib import PurePath


@dataclass(frozen=True)
class Language:
    name: str
    extensions: str
    # "module:function" of the tree-sitter grammar, and the files in `queries/` that it uses.
    grammar: str
    queries: str
    aliases: str = ""
    # Programs that name this language in a shebang line.
    interpreters: str = ""
    # Nodes that belong to the one definition inside them, such as `export` or decorators.
    wrappers: str = ""
    # A bare `m()` calls a method of the enclosing class.
    implicit_this: bool = False
    # A bare `Name()` calls a constructor.
    capitalised_constructors: bool = False
    # A bare `name` may be a field of the enclosing class.
    bare_fields: bool = False
    # Macros put small parse errors into most good files.
    has_macros: bool = False
    # Text that derails the grammar. Group 1 is blanked before parsing.
    noise: bytes | None = None


_SCRIPT_WRAPPERS = "export_statement lexical_declaration variable_declaration expression_statement"


def _typescript(extensions: str, entry_point: str) -> Language:
    return Language(
        "typescript",
        extensions,
        f"tree_sitter_typescript:{entry_point}",
        "ecmascript typescript",
        aliases="ts tsx typescriptreact",
        interpreters="ts-node" if ".ts" in extensions.split() else "",
        wrappers=_SCRIPT_WRAPPERS,
    )


_CPP = Language(
    "cpp",
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl",
    "tree_sitter_cpp:language",
    "c cpp",
    aliases="c++",
    wrappers="template_declaration type_definition",
    bare_fields=True,
    has_macros=True,
    # The export macro in `class MY_API Widget {` turns the class into a function.
    noise=rb"\b(?:class|struct) +([A-Z][A-Z0-9_]+) +(?!final\b)\w+(?: final)?\s*[:{]",
)

LANGUAGES = (
    Language(
        "java", ".java", "tree_sitter_java:language", "java", implicit_this=True, bare_fields=True
    ),
    Language(
        "python",
        ".py .pyw",
        "tree_sitter_python:language",
        "python",
        aliases="py",
        interpreters="python pypy uv",
        wrappers="decorated_definition",
        capitalised_constructors=True,
    ),
    Language(
        "go",
        ".go",
        "tree_sitter_go:language",
        "go",
        aliases="golang",
        wrappers="type_declaration const_declaration var_declaration",
    ),
    Language(
        "javascript",
        ".js .jsx .mjs .cjs",
        "tree_sitter_javascript:language",
        "ecmascript javascript",
        aliases="js jsx javascriptreact",
        interpreters="node nodejs",
        wrappers=_SCRIPT_WRAPPERS,
    ),
    Language("php", ".php .phtml", "tree_sitter_php:language_php", "php", interpreters="php"),
    Language(
        "ruby", ".rb .rake", "tree_sitter_ruby:language", "ruby", aliases="rb", interpreters="ruby"
    ),
    _typescript(".ts .mts .cts", "language_typescript"),
    _typescript(".tsx", "language_tsx"),
    Language(
        "c", ".c .h", "tree_sitter_c:language", "c", has_macros=True, wrappers="type_definition"
    ),
    _CPP,
    Language(
        "csharp",
        ".cs",
        "tree_sitter_c_sharp:language",
        "csharp",
        aliases="c# cs",
        implicit_this=True,
        bare_fields=True,
    ),
    Language("rust", ".rs", "tree_sitter_rust:language", "rust", aliases="rs"),
    Language(
        "kotlin",
        ".kt .kts",
        "tree_sitter_kotlin:language",
        "kotlin",
        aliases="kt",
        capitalised_constructors=True,
        bare_fields=True,
    ),
)

LANGUAGE_NAMES = tuple(dict.fromkeys(language.name for language in LANGUAGES))

_BY_EXTENSION = {key: row for row in LANGUAGES for key in row.extensions.split()}
_BY_INTERPRETER = {key: row for row in LANGUAGES for key in row.interpreters.split()}
_BY_ALIAS = {key: row.name for row in LANGUAGES for key in (row.name, *row.aliases.split())}
_CPP_HEADER = re.compile(
    r"^[ \t]*(?:class \w[\w ]*\s*[:{;]|namespace[\w: ]*\s*\{|template *<|p(?:ublic|rivate):)",
    re.MULTILINE,
)


def canonical_name(name: str) -> str | None:
    """The language that a user means by `TS` or `c++`."""
    return _BY_ALIAS.get(name.lower())


def may_be_source(name: str) -> bool:
    """Whether a file has a known extension, or has none and so may be a script."""
    stem, dot, extension = name.rpartition(".")
    return not (stem and extension) or dot + extension.lower() in _BY_EXTENSION


def detect(path: PurePath, text: str = "") -> Language | None:
    """The language of a file, by extension. Its text decides for `.h` files and bare scripts."""
    extension = path.suffix.lower()
    if extension == ".h" and _CPP_HEADER.search(text):
        return _CPP
    if not extension and text.startswith("#!"):
        programs = re.findall(r"[a-z][a-z-]*(?=[\d.]*(?:\s|$))", text[:200].split("\n")[0])
        return next((_BY_INTERPRETER[name] for name in programs if name in _BY_INTERPRETER), None)
    return _BY_EXTENSION.get(extension)
