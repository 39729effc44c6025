"""The types of file that have no grammar. Adding one takes a row here."""

import re
from typing import NamedTuple


class Format(NamedTuple):
    name: str
    # Extensions with their dot, and whole file names, in lower case.
    files: str
    # What editors and users call it.
    aliases: str = ""
    # Which reader in `readers.py` divides it.
    layout: str = "paragraphs"
    # Which values of secret keys are masked: "all", only "quoted" ones, or "none".
    masked: str = "none"
    is_docs: bool = False


def _docs(name: str, files: str, aliases: str = "", layout: str = "") -> Format:
    return Format(name, files, aliases, layout or name, is_docs=True)


def _config(name: str, files: str, aliases: str = "", layout: str = "") -> Format:
    return Format(name, files, aliases, layout or name, masked="all")


PLAIN_TEXT = _docs("text", ".txt .text .apt .textile .wiki .mediawiki", "txt plaintext help")
# It may be a program or a config file.
UNKNOWN = _config("text", "robots.txt", layout="paragraphs")
# Its language is that of its kernel.
NOTEBOOK = Format("text", ".ipynb", layout="notebook")

FORMATS = (
    PLAIN_TEXT,
    UNKNOWN,
    NOTEBOOK,
    _docs("markdown", ".md .mdx .markdown .mdown .mkd .mdc .rmd .qmd", "md mdx rmd quarto"),
    _docs("rst", ".rst .rest", "restructuredtext rest"),
    _docs("asciidoc", ".adoc .asciidoc", "adoc"),
    _docs("rdoc", ".rdoc", layout="asciidoc"),
    _docs("org", ".org"),
    _docs("pod", ".pod"),
    _docs("man", ".man .1 .2 .3 .4 .5 .6 .7 .8 .9 .3pm .mdoc", "nroff groff troff roff"),
    _docs("tex", ".tex .texi .texinfo", "latex plaintex texinfo"),
    _config(
        "yaml",
        ".yaml .yml .neon .sls .cff .clang-format .clang-tidy .clangd .yamllint .gemrc procfile",
        "yml dockercompose github-actions-workflow ansible helm yaml.ansible yaml.docker-compose",
    ),
    _config("toml", ".toml pipfile"),
    _config(
        "json",
        ".json .jsonc .json5 .webmanifest .code-workspace .code-snippets .avsc .babelrc .eslintrc"
        " .prettierrc .jshintrc .swcrc .stylelintrc .releaserc",
        "jsonc json5",
    ),
    _config(
        "ini",
        ".ini .cfg .cnf .editorconfig .gitconfig .gitmodules .flake8 .coveragerc .pylintrc pylintrc"
        " .service .socket .timer .desktop",
        "dosini cfg editorconfig gitconfig systemd desktop",
    ),
    _config("properties", ".properties", "jproperties java-properties", "ini"),
    _config("dotenv", ".env", "env", "ini"),
    _config("conf", ".conf .config .htaccess caddyfile", "config nginx apache", "conf"),
    _config(
        "xml",
        ".xml .xsd .xsl .xslt .wsdl .xaml .plist .pom .csproj .fsproj .vbproj .vcxproj .props"
        " .targets .nuspec .pubxml .iml .ui .wxs .xcscheme",
        "xsl xsd xslt",
        "paragraphs",
    ),
    _config("make", ".mk .mak .make .am makefile gnumakefile kbuild", "makefile automake"),
    _config("just", ".just justfile .justfile", layout="make"),
    _config("dockerfile", ".dockerfile dockerfile containerfile", "docker containerfile"),
    Format("hcl", ".tf .hcl .nomad", "terraform tf", masked="quoted"),
    Format("groovy", ".groovy .gradle .gvy jenkinsfile", "gradle", masked="quoted"),
    # These have a grammar too, but hold settings.
    Format(
        "bash",
        ".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .kshrc",
        masked="all",
    ),
    Format("nix", ".nix", masked="quoted"),
    Format("jsonnet", ".jsonnet .libsonnet", masked="quoted"),
    Format("bicep", ".bicep .bicepparam", masked="quoted"),
    Format("cue", ".cue", masked="quoted"),
    Format("vue", ".vue", layout="component"),
    Format("svelte", ".svelte", layout="component"),
    Format("astro", ".astro", layout="component"),
    Format("html", ".html .htm .xhtml", "htmldjango django-html xhtml", "component"),
    Format("css", ".css .pcss .postcss .styl", "postcss stylus tailwindcss"),
    Format("scss", ".scss .sass", "sass"),
    Format("less", ".less"),
    Format("sql", ".sql .psql .pgsql .ddl", "plsql mysql pgsql postgres"),
    Format("graphql", ".graphql .gql .graphqls"),
    Format("protobuf", ".proto", "proto proto3"),
    Format("cmake", ".cmake cmakelists.txt"),
    Format("meson", "meson.build meson.options meson_options.txt"),
    Format("kconfig", "kconfig"),
    Format("devicetree", ".dts .dtsi .dtso", "dts"),
    Format("assembly", ".s .asm .nasm", "asm nasm"),
    Format("batch", ".bat .cmd", "bat dosbatch"),
    Format("clojure", ".clj .cljs .cljc .edn", "clojurescript"),
    Format("lisp", ".lisp .el", "elisp commonlisp"),
    Format("scheme", ".scm .ss .rkt", "racket"),
    Format("erlang", ".erl .hrl"),
    # The grammar reads only the free form.
    Format("fortran", ".f .for .f77", "fortranfixedform"),
    Format("fsharp", ".fs .fsi .fsx", "f#"),
    Format("vb", ".vb .vbs .bas", "vbnet"),
    Format("pascal", ".pas .dpr", "delphi objectpascal"),
    Format("cobol", ".cob .cbl"),
    Format("ada", ".adb .ads"),
    Format("r", ".r"),
    Format("dart", ".dart"),
    Format("powershell", ".psd1", masked="quoted"),
    Format("nim", ".nim .nims"),
    Format("crystal", ".cr"),
    Format("elm", ".elm"),
    Format("gleam", ".gleam"),
    Format("gdscript", ".gd"),
    Format("verilog", ".v .sv .svh", "systemverilog"),
    Format("vhdl", ".vhd .vhdl"),
    Format("shader", ".glsl .vert .frag .hlsl .wgsl .metal .shader", "glsl hlsl wgsl shaderlab"),
    Format("vim", ".vim .vimrc", "viml vimscript"),
    Format("fish", ".fish"),
    Format("tcl", ".tcl"),
    Format("awk", ".awk"),
    Format("m4", ".m4 .ac", "autoconf"),
    Format("yacc", ".y .yy .l", "bison lex"),
    Format("prisma", ".prisma"),
    Format("diff", ".diff .patch"),
    Format(
        "template",
        ".erb .ejs .eex .heex .hbs .mustache .njk .twig .liquid .j2 .jinja .jinja2 .tmpl .tpl .pug"
        " .haml .slim .jsp .cshtml .razor .gohtml .ftl",
        "eruby erb handlebars jinja twig liquid pug jade haml razor gotmpl",
        masked="quoted",
    ),
)

_BY_FILE = {key: row for row in FORMATS for key in row.files.split()}
# `config.yml.j2` and `.env.example` are of the type that stands before their last extension.
_WRAPPER = re.compile(
    r"(?<=.)[-._](?:example|sample|template|dist|defaults?|in|tmpl|tpl|j2|jinja2?|erb|bak|orig|old)$"
)
_FAMILY = re.compile(r"(?:dockerfile|containerfile|makefile|kconfig|jenkinsfile|\.env)(?=[-._])")
_PACKAGE_LIST = re.compile(r"(?:requirements|constraints)[^/]*(?:/[^/]*)?\.(?:txt|in)$")
_DOC_NAME = re.compile(
    r"readme|(?:un)?licen[cs]e|copy(?:ing|right)|notice|patents|authors|contribut|maintainers"
    r"|credits|thanks|change(?:s|log)|history|news|release.?notes|install$|todo|faq|hacking"
)
_DOC_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|licen[cs]es)/")


def format_of(path: str) -> Format:
    is_upper_case = path.rpartition("/")[2][:4].isupper()
    path = path.lower()
    name = path.rpartition("/")[2]
    inner = _WRAPPER.sub("", name)
    row = _format_of_name(inner) or _format_of_name(name)
    is_in_docs, is_bare = _DOC_FOLDER.search(path), "." not in name
    if row and row is not PLAIN_TEXT:
        return row._replace(is_docs=True) if is_in_docs and row.name == "html" else row
    if _PACKAGE_LIST.search(name if is_in_docs else path):
        return UNKNOWN
    is_named_as_docs = _DOC_NAME.match(name) and (is_bare or is_upper_case)
    return PLAIN_TEXT if row or is_named_as_docs or (is_bare and is_in_docs) else UNKNOWN


def _format_of_name(name: str) -> Format | None:
    """`Dockerfile.r` is a Dockerfile, but `Dockerfile.md` is about one."""
    row = _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :])
    family = _FAMILY.match(name)
    return _BY_FILE[family[0]] if family and not (row and row.is_docs) else row
