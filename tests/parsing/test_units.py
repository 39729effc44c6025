"""Types, values and blocks."""

from pathlib import PurePosixPath
from textwrap import dedent

import pytest

from findfn.parsing.files import parse_file


def units(file, source):
    return parse_file(PurePosixPath(file), dedent(source).lstrip("\n").encode()).units


def outline(file, source):
    return [
        f"{unit.kind.name.lower()} {'.'.join(filter(None, (unit.container, unit.name)))}"
        for unit in units(file, source)
    ]


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        (
            "a.py",
            "import os\nLIMIT = 5\nclass A:\n    RED = 1\n    size = 2\n    def f(self):\n        X = 1",
            "value LIMIT, type A, value A.RED, method A.f",
        ),
        (
            "A.java",
            "package a;\nimport b.C;\nenum E {\n  ON,\n  OFF;\n  static final int MAX = 1;\n  int n = 0;\n}",
            "type E, value E.ON, value E.OFF, value E.MAX",
        ),
        (
            "a.go",
            'package a\nimport "x"\nconst Max = 1\nvar names = []string{"a"}\ntype ID int\nfunc f() { const n = 1 }',
            "value Max, value names, type ID, method f",
        ),
        (
            "a.php",
            "<?php\nnamespace A;\ndefine('DEBUG', 1);\nclass B {\n  const MAX = 1;\n  private $n = 0;\n}",
            "value A.DEBUG, type A.B, value B.MAX",
        ),
        (
            "a.rb",
            "require 'x'\nMAX = 1\nGone = Class.new(Error)\nclass A\n  NAMES = %w[a b]\nend",
            "value MAX, type Gone, type A, value A.NAMES",
        ),
        (
            "a.ts",
            "import a from 'a';\nexport const max = 1;\nconst f = () => 1;\ntype Id = string;\nenum E {\n  On,\n}",
            "value max, method f, type Id, type E, value E.On",
        ),
        (
            "a.js",
            "const fs = require('fs');\nconst api = {\n  get() {},\n};",
            "value api, method api.get",
        ),
        (
            "a.c",
            "#include <a.h>\n#define MAX 1\n#define MIN(a) a\ntypedef struct {\n  int x;\n} point;\n"
            "typedef struct node {\n  int y;\n} node_t;\nstatic int sizes[] = {1};",
            "value MAX, value MIN, type point, type node, value sizes",
        ),
        (
            "a.cpp",
            "using Id = int;\nclass A {\n  static const int kMax = 1;\n  virtual void f() = 0;\n};",
            "type Id, type A, value A.kMax, method A.f",
        ),
        (
            "A.cs",
            "using X;\ndelegate void Done();\nclass A {\n  const int Max = 1;\n  int n = 0;\n}",
            "type Done, type A, value A.Max",
        ),
        (
            "a.rs",
            "use a::b;\nconst MAX: u8 = 1;\nenum E {\n    On,\n}\nmacro_rules! twice { () => {} }",
            "value MAX, type E, value E.On, value twice",
        ),
        (
            "a.kt",
            "package a\nconst val MAX = 1\ntypealias Id = Int\nenum class E {\n  ON,\n}",
            "value MAX, type Id, type E, value E.ON",
        ),
    ],
)
def test_types_and_values(file, source, expected):
    assert outline(file, source) == expected.split(", ")


def test_a_type_has_its_doc_its_fields_and_the_names_of_its_methods():
    source = '''
        class Cart(Model):
            """What a customer means to buy. More."""
            coupon = "seasonal"

            # Sums it.
            def total(self):
                return secret_formula()
    '''
    cart, _ = units("a.py", source)
    assert (cart.summary, cart.signature) == ("What a customer means to buy.", "class Cart(Model)")
    assert cart.tokens == ["model", "coupon", "seasonal", "total"]
    assert cart.range == ((0, 0, 0, 0), (6, 31, 31, 31))
    assert cart.code.count(b"\n") == 6


def test_a_namespace_and_a_plain_local_type_are_no_units():
    ruby = "module Shop\n  class Cart\n    def add; end\n  end\nend"
    assert outline("a.rb", ruby)[-2:] == ["type Shop.Cart", "method Cart.add"]
    assert "type Shop" not in outline("a.rb", ruby)
    assert outline("a.py", "def f():\n    class Local:\n        X = 1") == ["method f"]


def test_a_value_is_documented_above_or_beside():
    above, beside = units("a.c", "/* How often. */\n#define TRIES 3\n#define WAIT 9 // In seconds.")
    assert (above.summary, above.range) == ("How often.", ((1, 0, 0, 0), (1, 15, 15, 15)))
    assert "seconds" in beside.tokens
    assert units("a.py", "WAIT = 9  # In seconds.")[0].summary == "In seconds."


def test_a_run_of_like_values_is_one_unit():
    names = [f"COLOUR_{letter}" for letter in "ABCDEFGH"]
    (run,) = units("a.py", "".join(f"{name} = 1\n" for name in names))
    assert run.name == "COLOUR_A, COLOUR_B, COLOUR_C, COLOUR_D, COLOUR_E, …"
    assert (run.members, run.range.end.line) == (names, 7)


def test_a_header_of_registers_has_few_units():
    source = "".join(f"// REG_{n}\n#define REG_{n}__SHIFT 0x1\n\n" for n in range(3000))
    runs = units("a.h", source)
    assert len(runs) < 50
    assert [name for run in runs for name in run.members] == [
        f"REG_{n}__SHIFT" for n in range(3000)
    ]


def test_top_level_code_is_a_block_without_the_licence_and_the_imports():
    source = """
        #!/usr/bin/env python
        # Copyright the authors.
        import sys

        def main(): pass

        # Runs it.
        if __name__ == "__main__":
            logging.basicConfig(level=verbose)
            sys.exit(main())
    """
    _, block = units("a.py", source)
    assert (block.name, block.summary) == ('if __name__ == "__main__"', "Runs it.")
    assert (block.range.start.line, block.name_range.start.line, block.range.end.line) == (6, 7, 9)


def test_a_long_script_is_split_at_its_paragraphs():
    paragraph = "for order in orders:\n" + "    ship(order, carrier, address, weight)\n" * 10 + "\n"
    blocks = units("a.py", paragraph * 20)
    assert {block.name for block in blocks} == {"for order in orders"}
    assert max(len(block.rows) for block in blocks) <= 40
    assert sum(block.code.count(b"ship") for block in blocks) == 200


def test_scraps_share_a_block():
    source = "void a() {}\nEXPORT(a);\n#ifdef FAST\nvoid b() { hidden(); }\n#endif\n"
    (block,) = [unit for unit in units("a.c", source) if unit.kind.name == "BLOCK"]
    assert block.code == b"EXPORT(a);\n#ifdef FAST\n\n#endif"


def test_in_a_generated_header_an_enum_holds_its_members_names():
    source = "".join(f"enum E{n} {{\n  E{n}_ON,\n  E{n}_OFF,\n}};\n" for n in range(300))
    enums = units("a.h", source)
    assert len(enums) == 300
    assert (enums[7].name, enums[7].members) == ("E7", ["E7", "E7_ON", "E7_OFF"])
