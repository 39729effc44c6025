"""Code inside components and notebooks, at its true place in the file."""

import json
from pathlib import PurePosixPath

import pytest

from findfn.parsing.files import parse_file
from findfn.parsing.formats.components import component_rows_left_out
from findfn.parsing.origin import Origin
from support.parsing import title


def parse(path, text):
    return parse_file(PurePosixPath(path), text.encode())


def text_at(text, span):
    """Also checks that the three kinds of column agree."""
    lines = text.split("\n")
    for place in span:
        before = lines[place.line][: place.utf32]
        assert (len(before.encode()), len(before.encode("utf-16-le")) // 2) == place[1:3]
    start, end = (sum(len(line) + 1 for line in lines[: at.line]) + at.utf32 for at in span)
    return text[start:end]


COMPONENT = """<template>
  <p @click="redeem">Voilà 😀</p>
</template><!-- <script>function old() {}</script> --><i>é😀</i><script lang="ts" generic="T extends Box<A>">function first(a: T): T { return a }
class Cart { total(): number { return 1 } }
</script>
<script type="application/ld+json">{"a": "function no() {}"}</script>
<style scoped>
p { color: red }
</style>
"""


@pytest.mark.parametrize("extension", ["vue", "svelte"])
def test_a_component_has_its_functions_its_template_and_its_style(extension):
    parsed = parse(f"ui/Coupon.{extension}", COMPONENT)
    assert parsed.language == extension
    assert list(map(title, parsed.methods)) == ["Coupon.first", "Cart.total"]
    assert [text_at(COMPONENT, unit.name_range) for unit in parsed.methods] == ["first", "total"]
    assert text_at(COMPONENT, parsed.methods[0].range) == "function first(a: T): T { return a }"
    template, *_, style = parsed.units
    assert (title(template), template.members) == ("Coupon.<template>", ("Coupon",))
    assert text_at(COMPONENT, style.range) == "<style scoped>\np { color: red }\n</style>"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("cart/+page.svelte", "<script>\nfunction pay() {}\n</script>\n<p>Hi</p>", "cart.pay"),
        ("Cart.vue", "<script>\nfunction pay() {}\n", "Cart.pay"),
        ("Cart.astro", "---\nfunction pay(a: A) {}\n---\n<p>Hi</p>", "Cart.pay"),
        ("cart.html", '<script src="a.js"></script><SCRIPT>\nfunction pay() {}</SCRIPT>', "pay"),
    ],
)
def test_scripts_are_found_in_other_forms(path, text, expected):
    assert [(title(unit), unit.range.start.line) for unit in parse(path, text).methods] == [
        (expected, 1)
    ]


def test_the_default_export_is_the_component_and_no_other_line_is_lost():
    text = 'Hi\n<script>\nimport a from "a"\nexport default {\n  props: [],\n}\n</script>'
    units = parse("Cart.vue", text).units
    assert [(title(unit), unit.rows) for unit in units] == [
        ("Cart.<template>", range(1)),
        ("Cart", range(3, 6)),
    ]
    assert set().union(*component_rows_left_out(text, "vue")) == {1, 2, 6}


CELLS = [
    ("markdown", "# Sales 😀\n\nPlot the sales. ![chart](data:image/png;base64,hidden)"),
    (
        "code",
        '%matplotlib inline\n!pip install "a(\ns = "é😀\\n"; t = 1\ndef plot(a):\n\t%time a\n',
    ),
    ("code", ""),
    ("code", "!unzip sales.zip"),
    ("code", "%%javascript\r\nfunction draw() {}"),
]


def notebook(as_lines=True, **options):
    cells = [
        {
            "attachments": {"a.png": {"image/png": "hidden"}},
            "cell_type": kind,
            "outputs": [{"source": "def hidden(): pass", "text": "f(){hidden;}" * 10_000}],
            "source": source.splitlines(keepends=True) if as_lines else source,
        }
        for kind, source in CELLS
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": "a"}}}, **options)


@pytest.mark.parametrize("as_lines", [True, False])
@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_a_notebook_has_its_cells_however_it_is_saved(as_lines, indent, ensure_ascii):
    text = notebook(as_lines, indent=indent, ensure_ascii=ensure_ascii)
    parsed = parse("sales.ipynb", text)
    assert (parsed.language, parsed.origin) == ("python", Origin.PRODUCT)
    assert [(unit.name, unit.cell) for unit in parsed.methods] == [
        ("plot", (1, 3)),
        ("draw", (4, 1)),
    ]
    assert [text_at(text, unit.name_range) for unit in parsed.methods] == ["plot", "draw"]
    assert text_at(text, parsed.methods[1].range) == "function draw() {}"
    assert parsed.methods[0].summary == ""
    by_cell = {unit.cell[0]: unit for unit in parsed.units}
    assert (by_cell[0].name, by_cell[0].summary) == ("Sales 😀", "Plot the sales.")
    assert json.loads(f'"{text_at(text, by_cell[0].name_range)}"') == "Sales 😀"
    assert by_cell[3].name == "!unzip sales.zip"
    assert "hidden" not in repr(parsed.units)
    for unit in parsed.units:
        assert unit.code.count(b"\n") <= unit.range.end.line - unit.range.start.line


def test_a_notebook_is_in_the_language_of_its_kernel():
    cell = {"cell_type": "code", "input": ["fun pay(a: Int) = a"]}
    metadata = {"language_info": {"name": "Kotlin"}}
    parsed = parse("a.ipynb", json.dumps({"worksheets": [{"cells": [cell]}], "metadata": metadata}))
    assert (parsed.language, [unit.name for unit in parsed.methods]) == ("kotlin", ["pay"])
