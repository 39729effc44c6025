"""The supported languages. Adding one takes a row here and a file in `queries/`."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

from findfn.parsing.signs import language_by_text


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
    # Text that every wrapper has before its definition.
    wrapper_sign: bytes = b""
    # A bare `m()` calls a method of the enclosing class.
    implicit_this: bool = False
    # A bare `Name()` calls a constructor.
    capitalised_constructors: bool = False
    # A bare `name` may be a field of the enclosing class.
    bare_fields: bool = False
    # Its files hold many macros, and no top-level statements.
    has_macros: bool = False
    # "module:function" that parses it, rewriting first what the grammar would misread.
    repair: str = ""
    # Another way to read it, which is tried on a file that does not parse.
    dialect: "Language | None" = None
    # Whole file names, in lower case.
    file_names: str = ""
    # Its comment marks, beyond those of C and `#`: the one that runs to the end of a line, and a
    # pattern for all that is no part of a comment's prose. Its groups are kept.
    line_comment: str = ""
    comment_marks: str = ""
    # How a comment opens that is a whole doc, and may stand a blank line above what it documents.
    block_comment: str = "/*"
    # `@name` is a keyword or the like, and no annotation to drop from a signature.
    at_keywords: bool = False
    # Its keywords beyond `words.KEYWORDS`, which are dropped where they open a line.
    keywords: str = ""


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
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl .tcc .txx .icc"
    " .cppm .ccm .cxxm .c++m .ixx .mpp .cu .cuh .hip .ino .metal",
    "tree_sitter_cpp:language",
    "c cpp",
    aliases="c++ cuda cuda-cpp arduino",
    wrappers="template_declaration type_definition",
    bare_fields=True,
    has_macros=True,
    repair="findfn.parsing.repairs.c:read",
)
_C = Language(
    "c",
    ".c .h",
    "tree_sitter_c:language",
    "c",
    has_macros=True,
    wrappers="type_definition",
    repair="findfn.parsing.repairs.c:read",
)
# TypeScript's grammar reads most of Flow's annotations.
_FLOW = replace(
    _typescript("", "language_tsx"), name="javascript", repair="findfn.parsing.repairs.flow:read"
)

LANGUAGES = (
    Language(
        "java", ".java", "tree_sitter_java:language", "java", implicit_this=True, bare_fields=True
    ),
    Language(
        "python",
        ".py .pyw .pyi .bzl .star .wsgi .tac",
        "tree_sitter_python:language",
        "python",
        aliases="py",
        file_names="sconstruct sconscript wscript tiltfile build.bazel",
        interpreters="python pypy uv",
        wrappers="decorated_definition",
        wrapper_sign=b"@",
        repair="findfn.parsing.repairs.python:read",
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
        ".js .jsx .mjs .cjs .es6 .jsm .flow",
        "tree_sitter_javascript:language",
        "ecmascript javascript",
        aliases="js jsx javascriptreact",
        interpreters="node nodejs",
        file_names="jakefile",
        dialect=_FLOW,
        wrappers=_SCRIPT_WRAPPERS,
    ),
    Language(
        "php",
        ".php .phtml .php3 .php4 .php5 .php7 .php8 .phps .ctp",
        "tree_sitter_php:language_php",
        "php",
        interpreters="php",
    ),
    Language(
        "ruby",
        ".rb .rake .gemspec .ru .podspec .thor .jbuilder .rbw .rbi",
        "tree_sitter_ruby:language",
        "ruby",
        aliases="rb",
        interpreters="ruby",
        file_names="rakefile gemfile guardfile capfile vagrantfile podfile fastfile brewfile"
        " thorfile berksfile dangerfile appraisals",
    ),
    _typescript(".ts .mts .cts", "language_typescript"),
    _typescript(".tsx", "language_tsx"),
    _C,
    _CPP,
    Language(
        "csharp",
        ".cs .csx .cake",
        "tree_sitter_c_sharp:language",
        "csharp",
        aliases="c# cs",
        repair="findfn.parsing.repairs.csharp:read",
        implicit_this=True,
        bare_fields=True,
    ),
    Language(
        "rust",
        ".rs",
        "tree_sitter_rust:language",
        "rust",
        aliases="rs",
        repair="findfn.parsing.repairs.rust:read",
    ),
    Language(
        "kotlin",
        ".kt .kts",
        "tree_sitter_kotlin:language",
        "kotlin",
        aliases="kt",
        repair="findfn.parsing.repairs.kotlin:read",
        capitalised_constructors=True,
        bare_fields=True,
    ),
    Language(
        "bash",
        ".sh .bash .zsh .ksh .bats .dash .ash .command .ebuild .eclass .zsh-theme",
        "tree_sitter_bash:language",
        "bash",
        aliases="sh shell shellscript zsh ksh bats",
        interpreters="sh bash zsh ksh mksh dash ash bats openrc-run",
        file_names=".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bash_functions"
        " .profile .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc bashrc bash.bashrc zshrc"
        " pkgbuild apkbuild",
        repair="findfn.parsing.repairs.bash:read",
        at_keywords=True,
        keywords="fi esac done local declare typeset readonly export",
    ),
    Language(
        "lua",
        ".lua .luau .rockspec .nse",
        "tree_sitter_lua:language",
        "lua",
        aliases="luau",
        interpreters="lua luajit luau resty texlua",
        file_names=".luacheckrc .busted",
        wrappers="variable_declaration",
        line_comment="--",
        comment_marks=r"^[ \t]*--(?:\[=*\[)?-*|(?:--)?\]=*\](?:--)?$",
        keywords="local",
    ),
    Language(
        "swift",
        ".swift .swiftinterface",
        "tree_sitter_swift:language",
        "swift",
        interpreters="swift",
        capitalised_constructors=True,
        bare_fields=True,
        comment_marks=r"^// MARK:.*",
        keywords="guard fileprivate mutating convenience nonisolated lazy weak",
    ),
    Language(
        "scala",
        ".scala .sc .sbt .mill",
        "tree_sitter_scala:language",
        "scala",
        aliases="sbt",
        interpreters="scala scala-cli amm",
        capitalised_constructors=True,
        bare_fields=True,
        keywords="implicit sealed lazy",
    ),
    Language("zig", ".zig", "tree_sitter_zig:language", "zig", keywords="comptime errdefer extern"),
    Language(
        "elixir",
        ".ex .exs",
        "tree_sitter_elixir:language",
        "elixir",
        aliases="ex exs",
        interpreters="elixir",
        comment_marks=r"""\A@\w*doc +(?:~[sS])?(?:"{3}|'{3}|")|(?:"{3}|'{3}|")\Z""",
        block_comment="@",
        at_keywords=True,
        keywords="defp defmodule defmacro defmacrop",
    ),
    Language(
        "haskell",
        ".hs .hsc .hs-boot",
        "tree_sitter_haskell:language",
        "haskell",
        aliases="hs",
        interpreters="runhaskell runghc stack cabal",
        line_comment="-- ",
        comment_marks=r"^[ \t]*(?:--+|\{-) ?[|^]?|-\}$",
        keywords="deriving newtype",
    ),
    Language(
        "objc",
        ".m .mm",
        "tree_sitter_objc:language",
        "c objc",
        aliases="objective-c objectivec objective-cpp objective-c++ objcpp",
        wrappers="type_definition",
        bare_fields=True,
        has_macros=True,
        at_keywords=True,
        repair="findfn.parsing.repairs.objc:read",
    ),
    Language(
        "perl",
        ".pl .pm .psgi",
        "tree_sitter_perl:language",
        "perl",
        interpreters="perl",
        file_names="cpanfile",
        wrappers="expression_statement",
        comment_marks=r"^(?:#pod )?=\w+.*|^#pod|\b[BCFIL]<([^<>]*)>",
        block_comment="=",
        keywords="sub",
    ),
    Language(
        "julia",
        ".jl",
        "tree_sitter_julia:language",
        "julia",
        aliases="jl",
        interpreters="julia",
        at_keywords=True,
        wrappers="macro_argument_list macrocall_expression",
        # A doc string opens with the signatures.
        comment_marks=r'\A(?:raw)?"+(?:\n +[\w.@!]+(?:[({].*| <:.*)?\n(?:.+\n)*\n)?|"+\Z|^#=|=#$',
        capitalised_constructors=True,
    ),
    Language(
        "ocaml",
        ".ml .mli",
        "tree_sitter_ocaml:language_ocaml",
        "ocaml",
        aliases="ocaml.interface ocamlinterface",
        interpreters="ocaml",
        wrappers="value_definition type_definition class_definition",
        comment_marks=r"^[ \t]*\(\*+|\*+\)$|\[([^][]*)\]",
        keywords="match rec",
    ),
    Language(
        "powershell",
        ".ps1 .psm1",
        "tree_sitter_powershell:language",
        "powershell",
        aliases="ps1 pwsh",
        interpreters="pwsh powershell",
        comment_marks=r"<#|#>|^[ \t]*\.(?i:synopsis)\b|^[ \t]*\.[A-Za-z]+\b.*",
        block_comment="<#",
        keywords="param",
    ),
    Language(
        "solidity",
        ".sol",
        "tree_sitter_solidity:language",
        "solidity",
        aliases="sol",
        bare_fields=True,
        comment_marks=r"@(?:notice|dev|title)\b",
    ),
    Language(
        "fortran",
        ".f90 .f95 .f03 .f08 .f18",
        "tree_sitter_fortran:language",
        "fortran",
        aliases="fortranfreeform fortran-modern",
        line_comment="!",
        comment_marks=r"^[ \t]*!+[<>]?",
        keywords="call subroutine integer real logical character implicit endif enddo",
    ),
    # Most of its files end in `.m`: see `signs.py`.
    Language(
        "matlab",
        ".matlab",
        "tree_sitter_matlab:language",
        "matlab",
        aliases="octave",
        interpreters="octave",
        line_comment="%",
        # Help text opens with the name in capitals.
        comment_marks=r"\A%+ ?[A-Z][A-Z\d_]+ +(?=[A-Z][a-z ])|^[ \t]*%+[{}]?",
    ),
)

LANGUAGE_NAMES = tuple(dict.fromkeys(language.name for language in LANGUAGES))

_BY_NAME = {row.name: row for row in LANGUAGES}
_BY_EXTENSION = {key: row for row in LANGUAGES for key in row.extensions.split()}
_BY_FILE_NAME = {key: row for row in LANGUAGES for key in row.file_names.split()}
_BY_INTERPRETER = {key: row for row in LANGUAGES for key in row.interpreters.split()}
_BY_ALIAS = {key: row.name for row in LANGUAGES for key in (row.name, *row.aliases.split())}


def canonical_name(name: str) -> str | None:
    """The language that a user means by `TS` or `c++`."""
    return _BY_ALIAS.get(name.lower())


def detect(path: PurePath, text: str = "") -> Language | None:
    """The language of a file, by name. Its text decides for shared extensions and bare scripts."""
    extension = path.suffix.lower()
    if named := _BY_FILE_NAME.get(path.name.lower()):
        return named
    if (name := language_by_text(path.suffix, text)) is not None:
        return _BY_NAME.get(name)
    if not extension and text.startswith("#!"):
        programs = re.findall(r"[a-z][a-z-]*(?=[\d.]*(?:\s|$))", text[:200].split("\n")[0])
        return next((_BY_INTERPRETER[name] for name in programs if name in _BY_INTERPRETER), None)
    return _BY_EXTENSION.get(extension)
