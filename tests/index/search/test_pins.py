"""Phrases in quotes, and file names."""

import pytest

from support.index import search

FILLER = "    step()\n" * 20
FILES = {
    "disk.py": f"""
def disk_ready(disk):
    '''Whether the disk is ready.'''
    return disk.ready or log("disk is ready")

def not_ready(disk):
    log("not ready: is disk")

def ramdisk():
    log("ramdisk is not ready", disk, ready)

def mount(volume):
{FILLER}    raise OSError("The Disk is not "
                  "ready, giving up")
""",
    "spin.go": "package a\n\nfunc idle() {}\n\n// Fails when the tray is not\n// closed yet.\nfunc spin() {}\n",
    "latin.py": "# coding: latin-1\r\ndef greet():\r\n    say('le café est très froid déjà')\r\n".encode(
        "latin-1"
    ),
    "tests/test_disk.py": 'def test_mount():\n    expect("disk is not ready")\n    user("Jo Doe")\n'
    'def test_find():\n    raises("cannot find user Jo Doe")\n',
    "users.py": "def find(name):\n    raise KeyError(f'cannot find user {name}')\n",
    "billing/tax_rules.py": "RATE = 5\n\ndef round_up(x):\n    return ceil(x)\n\ndef exempt(y):\n    pass\n",
    "legacy/tax_rules.py": "def old():\n    pass\n",
    "tax_rules.js": "function other() {}\n",
    "apply.py": "def apply_tax_rules():\n    load('tax_rules.py', 'package.json')\n\ndef tax_rules():\n    pass\n"
    "def round_tax(x):\n    return round(x)\n\ndef read_package_json():\n    open('package.json')\n",
    "package.json": '{"name": "shop"}\n',
    "Makefile": "all:\n\tcc main.c\n",
    "build.py": "def makefile_writer():\n    write(makefile)\n",
}


def found(workspace, text, count, **params):
    hits = search(workspace, text, **params)[:count]
    return [f"{hit.file.partition('/project/')[2]}:{hit.unit.name}" for hit in hits]


@pytest.mark.parametrize("ranker", ["hybrid", "lexical"])
@pytest.mark.parametrize("quotes", ['""', "“”", "''"])
def test_a_phrase_needs_its_small_words_and_their_order(workspace, quotes, ranker):
    hits = search(workspace, "disk is not ready".join(quotes), ranker=ranker)
    assert [hit.unit.name for hit in hits[:2]] == ["mount", "test_mount"]
    assert hits[0].match_line == hits[0].unit.range.end.line - 1
    assert hits[2].confidence < hits[1].confidence


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ('"disk is ready"', "disk.py:disk_ready"),
        ('who says "disk is not ready"', "disk.py:mount"),
        ('"tray is not closed"', "spin.go:spin"),
        ('"café est très froid"', "latin.py:greet"),
        ('cannot find user "Jo Doe"', "users.py:find"),
        ('"round the tax amount"', "apply.py:round_tax"),
        ("legacy/tax_rules.py", "legacy/tax_rules.py:old"),
        ("C:\\code\\legacy\\Tax_Rules.py", "legacy/tax_rules.py:old"),
        ("tax_rules.py:7", "billing/tax_rules.py:exempt"),
        ("tax_rules", "apply.py:tax_rules"),
        ("rounding in tax_rules.py", "billing/tax_rules.py:round_up"),
        ("read package.json", "apply.py:read_package_json"),
        ("makefile", "Makefile:all"),
    ],
)
def test_the_first_hit(workspace, typed, first):
    assert found(workspace, typed, 1) == [first]


def test_a_phrase_is_found_in_an_unsaved_buffer(workspace):
    file = str(workspace.roots[0] / "users.py")
    workspace.inbox.set_buffer(file, "def spool():\n    log('disk is not at all ready')\n")
    try:
        assert found(workspace, '"disk is not at all ready"', 1) == ["users.py:spool"]
    finally:
        workspace.inbox.drop_buffer(file)


@pytest.mark.parametrize("ranker", ["hybrid", "lexical"])
def test_a_files_name_puts_all_its_units_first(workspace, ranker):
    assert sorted(found(workspace, "tax_rules.py", 4, ranker=ranker)) == [
        *(f"billing/tax_rules.py:{name}" for name in ("RATE", "exempt", "round_up")),
        "legacy/tax_rules.py:old",
    ]


def test_a_filter_holds_for_a_named_file(workspace):
    assert found(workspace, "tax_rules.py kind:value", 9) == ["billing/tax_rules.py:RATE"]


def test_a_pasted_message_finds_what_prints_it_and_not_its_test(workspace):
    assert found(workspace, "cannot find user Jo Doe", 1, verbatim=True) == ["users.py:find"]


@pytest.mark.parametrize("typed", ['"is not"', '"?!"', '""', '"日本語"'])
def test_a_phrase_that_the_index_has_no_word_of_pins_nothing(workspace, typed):
    assert all(hit.confidence != 0.95 for hit in search(workspace, typed))


def test_a_pasted_piece_of_a_test_finds_that_test(workspace):
    text = 'expect("disk is not ready")\n  user("Jo Doe")'
    assert found(workspace, text, 1) == ["tests/test_disk.py:test_mount"]
