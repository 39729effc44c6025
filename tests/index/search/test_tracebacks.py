"""A traceback's frames come first, innermost first, whichever runtime and machine printed them."""

import pytest

from support.index import search

PYTHON = """\
class Cart:
    def total(self):
        return price_of(self.items)

    def save(self):
        pass

def price_of(items):
    return sum(items)

class Order:
    def save(self):
        return Cart().total()
"""
FILES = {
    "src/shop/cart.py": PYTHON,
    "src/other/cart.py": PYTHON.replace("sum", "max"),
    "src/shop/decoder.py": "def unpack(data):\n    return data\n",
    "utils.py": "def slug(text):\n    return text\n",
    "main.py": "import shop\n\nprint(shop.Order().save())\n",
    "web/pay.ts": "export function charge(card) {\n  return verify(card);\n}\n"
    "export function verify(card) {\n  return card.id;\n}\n",
    "lib/index.js": "function boot() {\n  start();\n}\n",
    "java/com/acme/Stock.java": "class Stock {\n  int count() {\n    return 1;\n  }\n"
    "  void refill() {\n    count();\n  }\n  Stock() {\n    refill();\n  }\n}\n",
    "java/com/acme/util/HashMap.java": "class HashMap {\n  int get() {\n    return 1;\n  }\n}\n",
    "store/db.go": "package store\nfunc (d *DB) Open() {\n\td.dial()\n}\nfunc (d *DB) dial() {\n\tx()\n}\n",
    "src/ship.rs": "pub fn sail() {\n    dock();\n}\nfn dock() {\n    panic!();\n}\n",
    "app/models/user.rb": "class User\n  def greet\n    valid?\n  end\n  def valid?\n    x\n  end\nend\n",
    "src/Mailer.php": "<?php\nclass Mailer {\n  function send() {\n    $this->open();\n  }\n"
    "  function open() {\n    throw new E();\n  }\n}\n",
    "Billing/Tax.cs": "class Tax {\n  int Rate() {\n    return 1;\n  }\n  int Apply() {\n    return Rate();\n  }\n}\n",
    "net/sock.c": "int sock_read(int fd) {\n  return sock_fill(fd);\n}\nint sock_fill(int fd) {\n  return 0;\n}\n",
    "lua/game.lua": "local function tick()\n  draw()\nend\nfunction draw()\n  error()\nend\n",
    "lib/shop/till.ex": "defmodule Till do\n  def ring(x) do\n    tally(x)\n  end\n  def tally(x) do\n    x\n  end\nend\n",
}
CHAIN = ["price_of", "Cart.total", "Order.save"]
TRACES = {
    "python": (
        """Traceback (most recent call last):
  File "/srv/env/lib/python3.9/site-packages/shop/cart.py", line 113, in save
  File "/srv/env/lib/python3.9/site-packages/shop/cart.py", line 3, in total
  File "/srv/env/lib/python3.9/site-packages/shop/cart.py", line 90, in price_of
  File "/srv/env/lib/python3.9/site-packages/requests/utils.py", line 2, in quote
  File "/usr/lib/python3.9/json/decoder.py", line 2, in decode
ValueError: failed for language:en path:/var/log/app.log""",
        CHAIN,
    ),
    "python on windows": (
        """  File "C:\\Users\\José M\\SHOP\\Cart.py", line 13, in save
  File "C:\\Users\\José M\\SHOP\\Cart.py", line 3, in total""",
        CHAIN[1:],
    ),
    "python's cause": (
        """Traceback (most recent call last):
  File "/app/shop/cart.py", line 3, in total
  File "/app/shop/cart.py", line 9, in price_of
During handling of the above exception, another exception occurred:
Traceback (most recent call last):
  File "/app/main.py", line 3, in <module>
  File "/app/shop/cart.py", line 13, in save""",
        [*CHAIN, "main.py"],
    ),
    "faulthandler": (
        """Current thread 0x7f (most recent call first):
  File "/app/shop/cart.py", line 9 in price_of
  File "/app/shop/cart.py", line 3 in total""",
        CHAIN[:2],
    ),
    "pytest": ("shop/cart.py:13: in save\n    x\nshop/cart.py:3: in total\nE  KeyError", CHAIN[1:]),
    "ipython": (
        "File ~/shop/cart.py:40, in Order.save(self)\nFile ~/shop/cart.py:3, in Cart.total(self)",
        CHAIN[1:],
    ),
    "node, compiled": (
        """TypeError: no id
    at verify (/opt/my app/dist/pay.js:41:9)
    at Layer.handle [as handle_request] (/opt/node_modules/express/lib/index.js:2:5)
    at async Object.charge (file:///opt/dist/pay.js:30:3)
    at node:internal/main/index.js:2:1""",
        ["verify", "charge"],
    ),
    "firefox": (
        "verify@http://localhost:3000/web/pay.ts?t=1:5:3\ncharge@http://localhost:3000/web/pay.ts:2:3",
        ["verify", "charge"],
    ),
    "java": (
        """java.lang.IllegalStateException: empty
\tat com.acme.Stock.<init>(Stock.java:9)
Caused by: java.lang.NullPointerException
\tat java.base/java.util.HashMap.hash(HashMap.java:3)
\tat com.acme.Stock.count(Stock.java:77)
\tat app//com.acme.Stock.lambda$refill$0(Stock.java:80)""",
        ["Stock.count", "Stock.refill", "Stock.Stock"],
    ),
    "go": (
        """goroutine 1 [running]:
example.com/shop/store.(*DB).dial(0xc0, {0x1, 0x2})
\t/home/ci/shop/store/db.go:61 +0x1d
example.com/shop/store.(*DB).Open.func1()
\t/home/ci/shop/store/db.go:30 +0x2a""",
        ["DB.dial", "DB.Open"],
    ),
    "rust": (
        """   2: shop::ship::dock::h0123456789abcdef
             at ./src/ship.rs:50:5
   3: shop::ship::sail::{{closure}}
             at ./src/ship.rs:20:5""",
        ["dock", "sail"],
    ),
    "ruby": (
        "/x/app/models/user.rb:60:in `valid?': no (NameError)\n"
        "\tfrom /x/app/models/user.rb:30:in 'block (2 levels) in User#greet'",
        ["User.valid?", "User.greet"],
    ),
    "php": (
        "PHP Fatal error:  Uncaught E in /var/www/src/Mailer.php:7\nStack trace:\n"
        "#0 /var/www/src/Mailer.php(4): Mailer->open()\n#1 {main}",
        ["Mailer.open", "Mailer.send"],
    ),
    ".net": (
        "System.Exception: no\n   at Shop.Tax.Rate() in C:\\My Code\\Billing\\Tax.cs:line 30\n"
        "   at Shop.Tax.Apply(Int32 sum)",
        ["Tax.Rate", "Tax.Apply"],
    ),
    "gdb": (
        "#0  sock_fill (fd=3) at ../net/sock.c:50\n#1  0x0000555 in sock_read (fd=3) at ../net/sock.c:20",
        ["sock_fill", "sock_read"],
    ),
    "sanitizer": (
        "    #0 0x4f5 in sock_fill /b/net/sock.c:50:3\n    #1 0x4f6 in sock_read /b/net/sock.c:2:9",
        ["sock_fill", "sock_read"],
    ),
    "oops": (
        "Call Trace:\n sock_fill+0x12/0x30\n sock_read.cold+0x1/0x2",
        ["sock_fill", "sock_read"],
    ),
    "lua": (
        "stack traceback:\n\t/g/lua/game.lua:50: in function 'draw'\n\t/g/lua/game.lua:20: in local 'tick'",
        ["draw", "tick"],
    ),
    "elixir": (
        "(shop 0.1.0) lib/shop/till.ex:60: Till.tally/1\n(shop 0.1.0) lib/shop/till.ex:30: Till.ring/1",
        ["Till.tally", "Till.ring"],
    ),
    "a log's prefix": ("E0102 10:11:12.13 db.go:6] refused", ["DB.dial"]),
}


def frames(workspace, text, **params):
    hits = search(workspace, text, explain=True, verbatim=True, **params)
    pinned = [hit for hit in hits if "frame" in hit.explanation.reasons[-1]]
    assert hits[: len(pinned)] == pinned
    return pinned


def titles(hits):
    return [hit.file.rpartition("/")[2] if hit.unit.kind == "block" else hit.title for hit in hits]


@pytest.mark.parametrize("joined", [False, True], ids=["lines", "as one line"])
@pytest.mark.parametrize(("text", "expected"), TRACES.values(), ids=TRACES)
def test_frames_come_first_and_no_others_are_taken_for_them(workspace, text, expected, joined):
    hits = frames(workspace, text.replace("\n", " " if joined else "\r\n"))
    assert titles(hits) == expected
    assert not any("/other/" in hit.file for hit in hits)
    assert not hits[0].no_close_match


def test_frames_come_first_amid_a_long_report(workspace):
    prose = (
        "The slug of the text is wrong when I unpack the data, and the mail is not sent.\n" * 500
    )
    assert titles(frames(workspace, prose + TRACES["python"][0] + "\nThanks!")) == CHAIN


def test_a_filter_leaves_a_frame_out_and_puts_no_namesake_in_its_place(workspace):
    assert frames(workspace, TRACES["python"][0], path="src/other") == []
