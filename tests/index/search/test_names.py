"""A query that is a name."""

import pytest

from support.index import search

FILES = {
    "door.rb": "class Door\n"
    + "".join(f"  def close{end}\n    latch\n  end\n" for end in ("", "?", "!"))
    + "end\n",
    "point.cpp": "".join(
        f"bool operator{op}(Point a, Point b) {{ return a.x; }}\n" for op in ("==", "<", "<=")
    ),
    "log.py": "def flush():\n    flush_all()\ndef _flush():\n    pass\ndef créer_élève():\n    pass\n",
    "cart.py": "def load(path):\n    return read(path)\n",
    "user.py": "def load(name):\n    pass\ndef load_user_cart():\n    cart.load(cart.path)\n",
    "store/db.go": "package store\nfunc Open() {}\n",
    "main.go": "package main\nfunc openStore() { store.Open(); store.Open() }\nfunc Open(a int) {}\n",
    "src/ship.rs": "pub fn start() {}\n",
    "src/main.rs": "fn start_ship() { ship::start(); }\nfn start(a: u8) {}\n",
    "net.py": "def is_port_open(port):\n    return socket.connect_ex(port) == 0\n",
    "tests/test_net.py": "def test_port_open():\n    assert is_port_open(80)\n",
    "regs.h": "".join(
        f"// REG_{n}\n#define REG_{n} {n}\n#define REG_{n}_B 1\n" for n in range(400)
    ),
}


@pytest.mark.parametrize("ranker", ["hybrid", "lexical"])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((name, f"door.rb:{name}") for name in ("close", "close?", "close!")),
        *((f"operator{op}", f"point.cpp:operator{op}") for op in ("==", "<", "<=")),
        ("Door#close?", "door.rb:close?"),
        ("_flush", "log.py:_flush"),
        ("flush()", "log.py:flush"),
        ("cart.load", "cart.py:load"),
        ("store.Open", "store/db.go:Open"),
        ("ship::start", "src/ship.rs:start"),
        ("creer eleve", "log.py:créer_élève"),
        ("creer un eleve", "log.py:créer_élève"),
        ("test that the port is open", "net.py:is_port_open"),
        ("tests that the port is open", "tests/test_net.py:test_port_open"),
    ],
)
def test_the_first_hit(workspace, typed, expected, ranker):
    hit = search(workspace, typed, ranker=ranker)[0]
    assert f"{hit.file.partition('/project/')[2]}:{hit.unit.name}" == expected


@pytest.mark.parametrize("ranker", ["hybrid", "lexical"])
@pytest.mark.parametrize(("typed", "line"), [("REG_217", 652), ("reg_217_b", 653)])
def test_a_name_in_a_run_of_values_is_its_matching_line(workspace, typed, line, ranker):
    hit = search(workspace, typed, ranker=ranker)[0]
    assert (hit.unit.kind, hit.match_line) == ("value", line)
