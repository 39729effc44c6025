"""Docs, config files and source without a grammar become titled blocks."""

from pathlib import PurePosixPath
from textwrap import dedent

import pytest

from findfn.parsing.files import parse_file
from support.parsing import title


def units_of(path, source):
    """Also checks that each line with text is in one block, and that a file's form is no matter."""
    text = dedent(source).lstrip("\n")
    units = parse_file(PurePosixPath(path), text.encode()).units
    rows = [row for unit in units for row in range(unit.range.start.line, unit.range.end.line + 1)]
    assert rows == sorted(set(rows))
    assert {row for row, line in enumerate(text.split("\n")) if line.strip()} <= set(rows)
    windows = text.replace("\n", "\r\n").encode("utf-16")
    assert parse_file(PurePosixPath(path.upper()), windows).units == units
    return units


def outline(path, source):
    return [(title(unit), unit.range.start.line) for unit in units_of(path, source)]


def test_markdown_is_divided_by_heading():
    units = units_of(
        "guide.md",
        """
        ---
        title: "Shop guide"
        # not a heading
        ---
        Welcome.

        ## Set up ##

        ### The `café` [tool](tool.md)

        Run **the installer** first. Then wait.

        ````sh
        # not a heading
        ```
        # nor this
        ````

        Refunds
        -------
        <!--
        # nor this
        -->
        """,
    )
    assert [(unit.container, unit.name, unit.range.start.line) for unit in units] == [
        ("", "Shop guide", 0),
        ("Set up", "The café tool", 6),
        ("Shop guide", "Refunds", 18),
    ]
    assert units[1].summary == "Run the installer first."
    assert units[1].members == ("Set up",)
    assert units[1].name_range == ((8, 4, 4, 4), (8, 31, 30, 30))


@pytest.mark.parametrize("path", ["guide.rst", "docs/guide.txt"])
def test_rst_is_divided_by_heading(path):
    source = """
        =====
        Guide
        =====

        Like so::

            No heading
            ----------

        .. _cache:

        The :mod:`cache`
        ================

        Text.

        ----

        Keys
        ----
        Text.

        Mail
        ====
        Text.
        """
    assert outline(path, source) == [
        ("Guide", 0),
        ("Guide.The cache", 9),
        ("The cache.Keys", 18),
        ("Guide.Mail", 22),
    ]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.adoc", "= Tool\n----\n== No\n----\n== Options\nText.\n"),
        ("a.org", "* Tool\na\n*bold*\nc\n** Options\nText.\n"),
        ("a.1", '.SH Tool\na\n.B b\nc\n.SS "Options"\nText.\n'),
        ("a.pod", "=head1 Tool\n\nb\n\n=head2 Options\nText.\n"),
        ("a.tex", "\\section{Tool}\na\nb\nc\n\\subsection{Options}\nText.\n"),
    ],
)
def test_other_docs_are_divided_by_heading(path, source):
    assert outline(path, source) == [("Tool", 0), ("Tool.Options", 4)]


def test_many_short_sections_are_joined_and_keep_their_names():
    units = units_of("faq.md", "".join(f"## Question {n}\n\nAnswer.\n\n" for n in range(100)))
    assert len(units) == 10
    names = [name for unit in units for name in (unit.name, *unit.members)]
    assert names == [f"Question {n}" for n in range(100)]


def test_a_long_section_is_split():
    units = units_of("long.md", "# Story\n\n" + "Some words.\nMore words.\n\n" * 100)
    assert {unit.name for unit in units} == {"Story"}
    assert max(unit.range.end.line - unit.range.start.line for unit in units) < 80


def test_yaml_is_divided_by_key():
    units = units_of(
        "ci.yml",
        """
        name: CI
        on: [push]

        jobs:
          test:
            runs-on: linux
            steps:
            - run: |
                fake: key

          # Ship it to the farm.
          "deploy":
            needs: test
            steps: []
        """,
    )
    assert [(unit.name, unit.range.start.line) for unit in units] == [
        ("name, on", 0),
        ("jobs.test", 3),
        ("jobs.deploy", 10),
    ]
    assert units[0].members == ("name", "on")
    assert units[2].summary == "Ship it to the farm."
    assert units[2].name_range == ((11, 3, 3, 3), (11, 9, 9, 9))


def test_a_long_key_is_divided_by_its_items_but_a_long_text_is_not():
    steps = "".join(f"- name: Step {n}\n  run: |\n" + "    echo: x\n" * 9 for n in range(5))
    assert outline("a.yml", f"steps:\n{steps}text: |\n" + "  key: word\n" * 60) == [
        ("steps.Step 0", 0),
        *((f"steps.Step {n}", 1 + 11 * n) for n in range(1, 5)),
        ("text", 56),
    ]


def test_kubernetes_resources_are_titled_by_kind_and_name():
    resource = "apiVersion: v1\nkind: {}\nmetadata:\n  name: web\n"
    source = resource.format("Service") + "---\n" + resource.format("Deployment")
    assert outline("web.yaml", source) == [("Service web", 0), ("Deployment web", 5)]


def test_toml_and_ini_are_divided_by_table():
    source = '''
        title = "Shop"
        text = """
        [not.a.table]
        """

        # How we lint.
        [tool.ruff]  # really
        select = [
          ["a", "b"]
        ]
        [[bin]]
        name = "shop"
        '''
    assert outline("a.toml", source) == [("title, text", 0), ("[tool.ruff]", 5), ("[[bin]]", 10)]
    source = "[mail]\nhost = a\n; The queue.\n[queue:fast]\nsize: 3\n"
    assert outline("a.ini", source) == [("[mail]", 0), ("[queue:fast]", 2)]


def test_json_is_divided_by_key_with_comments_and_when_broken():
    source = """
        {
          "name": "shop", "private": true,
          // Don't run these "by hand": {
          "scripts": {
            "build": "echo } \\" //"
          },
          dependencies: {
            "left-pad": "1
        """
    assert outline("package.json", source) == [
        ("name, private", 0),
        ("scripts", 2),
        ("dependencies", 6),
    ]
    assert outline("a.json", '{"a": {"b": 1}, "c": [{"d": 2}]}') == [("a, c", 0)]


def test_a_makefile_is_divided_by_target():
    units = units_of(
        "Makefile",
        """
        CC := gcc
        FILES = a.c \\
        b: c

        # Remove what was built.
        .PHONY: clean
        clean:
        \trm -f a: b
        $(FILES:.c=.o): %.o: %.c ## Compile one file
        \t$(CC) $<
        """,
    )
    assert [(unit.name, unit.range.start.line, unit.summary) for unit in units] == [
        ("CC, FILES", 0, ""),
        ("clean", 4, "Remove what was built."),
        ("$(FILES:.c=.o)", 8, "Compile one file"),
    ]


def test_a_dockerfile_is_divided_by_stage():
    source = """
        ARG VERSION=20
        FROM node:$VERSION AS build
        RUN psql <<SQL
        SELECT 1
        FROM users
        SQL

        # Serve it.
        from nginx
        COPY --from=build /app /srv
        """
    assert outline("Dockerfile", source) == [("FROM node:$VERSION AS build", 0), ("from nginx", 7)]


def test_other_source_is_divided_by_paragraph_and_titled_by_a_telling_line():
    units = units_of(
        "shop.xyz",
        """
        /*
          Copyright the shop
        */
        import prices

        -- Add the tax to a price.
        procedure add_tax(price) {
            rate = 2

            return price * rate
        }

        CREATE TABLE IF NOT EXISTS orders (
          id integer
        );
        """,
    )
    assert [(unit.name, unit.members, unit.summary) for unit in units[-2:]] == [
        ("procedure add_tax(price)", ("add_tax",), "Add the tax to a price."),
        ("CREATE TABLE IF NOT EXISTS orders", ("orders",), ""),
    ]


def test_short_paragraphs_are_joined():
    units = units_of("site.css", "".join(f"#box{n} {{\n  top: 0;\n}}\n\n" for n in range(100)))
    assert [unit.name for unit in units] == [f"#box{n}" for n in range(0, 100, 10)]
