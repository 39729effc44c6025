"""Summaries, signatures, tokens and ranges."""

from pathlib import PurePosixPath

import pytest

from findfn.parsing.origin import Origin, origin_of_path, origin_of_text
from findfn.parsing.words import split_words
from support.parsing import methods_of


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.py", 'def f():\n    r"""Adds it up,\n    e.g. twice. More.\n    """'),
        ("a.py", "# Adds it up, e.g. twice.\n@cache\ndef f(): pass"),
        (
            "A.java",
            "class A {\n/**\n * Adds {@code it} <b>up</b>,\n * e.g. twice. <p>More.\n */\n@X\nvoid f() {}}",
        ),
        (
            "a.go",
            "package a\n// Unrelated.\n\n// Adds it up,\n// e.g. twice.\n//go:noinline\nfunc f() {}",
        ),
        (
            "a.js",
            "/** Adds it up, e.g. twice. */\n// eslint-disable-next-line\nexport const f = () => 1;",
        ),
        ("a.ts", "/** Adds it up, e.g. twice. */\nfunction f(a: A): A;\nfunction f(a: any) {}"),
        (
            "a.php",
            "<?php\n/**\n * Adds it up, e.g. twice.\n *\n * @return int\n */\nfunction f() {}",
        ),
        ("a.rb", "class A\n  # Adds it up, e.g. twice.\n  private def f; end\nend"),
        ("a.c", "int n;\n/*\n * Adds it up, e.g. twice.\n */\n\nstatic int\nf(void) {}"),
        (
            "a.c",
            "/**\n * f:\n * @n: a number\n *\n * Adds it up, e.g. twice.\n */\nint f(int n) {}",
        ),
        ("a.cpp", "/// \\brief Adds it up, e.g. twice.\ntemplate <class T>\nvoid f() {}"),
        (
            "A.cs",
            'class A {\n/// <summary>\n/// Adds <see cref="it"/> up, e.g. twice.\n/// </summary>\nvoid F() {}}',
        ),
        ("a.rs", "/// Adds `it` up, e.g. twice.\n#[inline]\n#[must_use]\npub fn f() {}"),
        ("a.kt", "/** Adds it up, e.g. twice. */\nfun f() {}"),
    ],
)
def test_the_summary_is_the_first_doc_sentence(file, source):
    assert [method.summary for method in methods_of(file, source)] == ["Adds it up, e.g. twice."]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.c", "/* Copyright notice. */\n\nint f() {}"),
        ("a.c", "int n; /* About n. */\nint f() {}"),
        ("a.js", "/** @param {string} a the name */\nfunction f(a) {}"),
        ("a.py", "#!/usr/bin/python\ndef f(): pass"),
    ],
)
def test_other_comments_are_no_summary(file, source):
    assert methods_of(file, source)[0].summary == ""


@pytest.mark.parametrize(
    ("file", "source", "signature"),
    [
        (
            "a.py",
            "@cache\nasync def f(\n    a,  # first\n    b\n) -> int:\n    pass",
            "async def f(a, b) -> int",
        ),
        (
            "A.java",
            'class A { @Get("/a(b)")\n public int f(int a) throws E {} }',
            "public int f(int a) throws E",
        ),
        ("a.ts", "export const f = async (a: A) => {};", "export const f = async (a: A) =>"),
        ("a.c", "static int\nf(void)\n{\n}", "static int f(void)"),
        ("a.rb", "def f(a)\nend", "def f(a)"),
    ],
)
def test_signatures(file, source, signature):
    assert methods_of(file, source)[0].signature == signature


def test_tokens_leave_out_keywords_stop_words_the_name_and_the_doc():
    source = '''
        def load(filePath):
            """Secret."""
            # check the cache
            if not importModule(filePath):
                return None
    '''
    (method,) = methods_of("a.py", source)
    assert method.tokens == ["file", "path", "check", "cache", "import", "module"]
    assert " ".join(method.words) == "file path \n \n check cache \n import module file path \n"


def test_the_range_holds_decorators_and_counts_columns_in_each_unit():
    (method,) = methods_of("a.js", "\n// x\n/* é😀 */ export function f() {\n}")
    assert method.range == ((1, 13, 10, 9), (2, 1, 1, 1))
    assert method.name_range == ((1, 29, 26, 25), (1, 30, 27, 26))
    assert methods_of("a.py", "x = 1\n@a\n@b\ndef f(): pass")[0].range.start.line == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPHeader_v2", "parse http header v 2"),
        ("getURLs", "get urls"),
        ("MAX_SIZE utf-8", "max size utf 8"),
        ("größeÄndern ÜBER", "größe ändern über"),
        ("прочитатьФайл", "прочитать файл"),
        ("cafe\u0301", "café"),
        ("读取file", "读 取 file"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.split()


@pytest.mark.parametrize(
    ("path", "origin"),
    [
        ("src/contest/latest.py", Origin.PRODUCT),
        ("src/main/java/com/example/App.java", Origin.PRODUCT),
        ("build/steps.py", Origin.PRODUCT),
        ("src/test/java/App.java", Origin.TEST),
        ("Shop.Tests/Cart.cs", Origin.TEST),
        ("a/AppTest.kt", Origin.TEST),
        ("a/cart_test.go", Origin.TEST),
        ("a/cart.spec.ts", Origin.TEST),
        ("third_party/zlib/inflate.c", Origin.VENDORED),
        ("api/shop.pb.go", Origin.GENERATED),
        ("examples/hello.rs", Origin.EXAMPLE),
    ],
)
def test_origin_of_path(path, origin):
    assert origin_of_path(PurePosixPath(path)) == origin


def test_origin_of_text():
    assert origin_of_text("// Code generated by stringer. DO NOT EDIT.\n") == Origin.GENERATED
    assert origin_of_text("f()\n//# sourceMappingURL=a.js.map\n") == Origin.GENERATED
    assert (
        origin_of_text('HEADER = "DO NOT EDIT"\n# Checks the generated password.') == Origin.PRODUCT
    )


def test_rust_tests_inside_a_product_file_are_marked():
    source = "fn real() {}\n#[cfg(test)]\nmod tests {\n fn helper() {}\n}\n#[test]\nfn alone() {}"
    assert [method.is_test for method in methods_of("a.rs", source)] == [False, True, True]
