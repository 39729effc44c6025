"""A body that is skimmed gives what its tree would."""

import argparse
import inspect
import tarfile
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from findfn.parsing.extract import extract_units
from findfn.parsing.languages import detect
from findfn.parsing.repairs import python
from support.parsing import methods_of

PYTHON = detect(PurePosixPath("a.py"))
BODIES = [
    '"""Only a doc string (really)."""',
    '"""Doc."""  # remark\n    first(second(), third(1))  # fourth()\n    # the end',
    "cart = Cart(a)\n    other = cart\n    other.add(cart.items.count())",
    "a = self.b = Cart(\n        x=Shop(),\n        y=z\n    )\n    self.b.add(x.open(), y.open())",
    "cart = Cart().total\n    cart.add()\n    shop = Shop() or None\n    shop.open()",
    "with Lock() as lock, open(p) as file:\n        lock.wait(file.read())",
    "return (Cart(1)\n        .add(2)\n        .items.clear())",
    "if not (a and (b)):\n        yield (await c (1))(2)[0](3).d()",
    "x = ')' + \"(\" + '''\ndef hidden(): no()\n''' + 'it\\'s'.upper() + r'\\\\'\n    yes()",
    "return f'{inner(1)}' + f\"{a}\".strip() + 'f(x)'",
    "go(1,\n2)\n    a = 1 + \\\nstop()",
    "cart: Cart = make()\n    cart.add()",
    "def inner():\n        deep()\n\n    class Local:\n        def m(self):\n            self.n()",
    "key = lambda x: x.size()\n    return sorted(a, key=key)",
    "match a:\n        case Point(x):\n            go(x)",
    "größe = Größe()\n    größe.prüfen(Image.new(1).save())",
    "return '''a\\n'''",
    "def inner():\n        if a():\n\t    b()\n        c()",
    "return Rf'{a(1)}' + fR'{b(1)}'",
    "x",
]


@pytest.mark.parametrize(
    "source",
    [
        *(f"import a\n\n@b(c())\ndef f(d=e()):\n    {body}\n\n# Next.\ng()\n" for body in BODIES),
        *map(inspect.getsource, (argparse, tarfile)),
    ],
    ids=[*range(len(BODIES)), "argparse", "tarfile"],
)
def test_python(source):
    assert extract_units(source, PYTHON) == extract_units(source, replace(PYTHON, repair=""))


def test_a_skimmed_body_is_not_parsed():
    parsed = python.read(b"\ndef f():\n    return g(h(1), 2)\n", PYTHON)
    assert "call" not in str(parsed.root)
    assert [callee for _, callee in parsed.skimmed.calls.values()] == [b"h", b"g"]


@pytest.mark.parametrize(
    ("body", "api"),
    [
        ('if (outer(inner("no()"), sizeof(int))) /* no() */ return (last ());', "inner outer last"),
        ("while (n) n = (size_t) (*step)(first(n));", "first"),
        ("size_t (*hook)(void) = find(1);", "find"),
        ("\n#ifdef A\n a(\n#else\n b(\n#endif\n 1);\n#define C() no()\n", "a"),
        ("struct ops *o = get(); o->open(1);", "get ops.open"),
    ],
)
def test_c(body, api):
    (found,) = methods_of("a.c", f"int f(int n)\n{{ {body} }}\n")
    assert found.api == api.split()
