"""Worked examples. `x2` is the second `x` in the code, and `a < b c` says that a comes from b and c."""

from textwrap import dedent

import pytest

from findfn.parsing.snippets.data_flow import data_flow
from findfn.parsing.snippets.snippet import Snippet, first_method
from support.flow import EDGES, EXAMPLES, labels_of, parse_edges


def edges_of(source, language):
    snippet = Snippet(dedent(source).strip(), language)
    assert snippet.parses
    labels = labels_of(snippet.tokens)
    return {
        labels[node]: {labels[source] for source in sources}
        for node, sources in data_flow(snippet).items()
        if sources
    }


@pytest.mark.parametrize("language", EXAMPLES)
def test_a_branch_a_loop_and_reassignment(language):
    assert edges_of(EXAMPLES[language], language) == parse_edges(EDGES)


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        # Without an else, the earlier value may survive.
        ("python", "def f(a):\n if c: a = 7\n return a", "a2 < 7; a3 < a1 a2"),
        ("java", "int f(int a) { if (c) a = 7; return a; }", "a2 < 7; a3 < a1 a2"),
        ("javascript", "function f(a) { if (c) a = 7; return a }", "a2 < 7; a3 < a1 a2"),
        ("go", "func f(a int) { if c { a = 7 }; return a }", "a2 < 7; a3 < a1 a2"),
        ("php", "function f($a) { if ($c) $a = 7; return $a; }", "a2 < 7; a3 < a1 a2"),
        ("ruby", "def f(a)\n a = 7 if a\n a\nend", "a2 < 7; a3 < a1; a4 < a1 a2"),
        # Chains and switches that always take an arm.
        ("python", "def f(a):\n if c: a = 7\n elif d: a = 8\n else: a = 9\n return a", "ARMS"),
        ("php", "function f($a) { if ($c) $a = 7; elseif ($d) $a = 8; else $a = 9; g($a); }", "ARMS"),
        ("ruby", "def f(a)\n if c then a = 7 elsif d then a = 8 else a = 9 end\n a\nend", "ARMS"),
        ("ruby", "def f(a)\n case c\n when 1 then a = 7\n when 2 then a = 8\n else a = 9 end\n a\nend", "ARMS"),
        ("java", "int f(int a) { switch (c) { case 1 -> a = 7; case 2 -> a = 8; default -> a = 9; } return a; }", "ARMS"),
        ("javascript", "function f(a) { switch (c) { case 1: a = 7; break; case 2: a = 8; break; default: a = 9 } g(a) }", "ARMS"),
        ("go", "func f(a int) { switch c { case 1: a = 7; case 2: a = 8; default: a = 9 }; g(a) }", "ARMS"),
        # A loop over a collection, which may be empty.
        ("python", "def f(s, t):\n for v in s: t += v\n return t", "SUM"),
        ("java", "int f(int[] s, int t) { for (int v : s) t += v; return t; }", "SUM"),
        ("javascript", "function f(s, t) { for (const v of s) t += v; return t }", "SUM"),
        ("go", "func f(s, t int) { for v := range s { t += v }; return t }", "SUM"),
        ("php", "function f($s, $t) { foreach ($s as $v) $t += $v; return $t; }", "SUM"),
        ("ruby", "def f(s, t)\n for v in s do t += v end\n t\nend", "SUM"),
        ("ruby", "def f(s, t)\n s.each { |v| t += v }\n t\nend", "s2 < s1; t2 < t1 v2; v2 < v1; t3 < t1 t2"),
        # The step runs after the body.
        ("java", "void f() { for (int i = 0; i < 9; i++) g(i); }", "COUNT"),
        ("javascript", "function f() { for (let i = 0; i < 9; i++) g(i) }", "COUNT"),
        ("go", "func f() { for i := 0; i < 9; i++ { g(i) } }", "COUNT"),
        ("php", "function f() { for ($i = 0; $i < 9; $i++) g($i); }", "COUNT"),
        ("java", "int f(int a) { do { a = 7; } while (c); return a; }", "a2 < 7; a3 < a2"),
        # Both values are read before either is set.
        ("python", "def f(a, b):\n a, b = b, a", "SWAP"),
        ("javascript", "function f(a, b) { [a, b] = [b, a] }", "SWAP"),
        ("go", "func f(a, b int) { a, b = b, a }", "SWAP"),
        ("php", "function f($a, $b) { [$a, $b] = [$b, $a]; }", "SWAP"),
        ("ruby", "def f(a, b)\n a, b = b, a\nend", "SWAP"),
        # A member is not the variable of the same name, and an element updates its container.
        ("python", "def f(o, x):\n o.x = x\n return x", "o2 < o1 x3; x2 < x3; x3 < x1; x4 < x1"),
        ("php", "function f($o, $x) { $o->x = $x; return $x; }", "o2 < o1 x3; x2 < x3; x3 < x1; x4 < x1"),
        ("python", "def f(d, k):\n d[k] = 7\n return d", "d2 < d1 7; k2 < k1; d3 < d2"),
        ("python", "def f(s):\n return [v for v in s]", "v1 < v2; v2 < s2; s2 < s1"),
        ("python", "def f():\n try: a = 7\n except E: a = 8\n return a", "a1 < 7; a2 < 8; a3 < a1 a2"),
        ("javascript", "function f(o) { const {k: a, b = 7} = o }", "a1 < o2; b1 < o2 7; o2 < o1"),
        # A test of a value's type can name it anew.
        ("go", "func f(a any) { switch v := a.(type) { case T: g(v) } }", "v1 < a2; a2 < a1; v2 < v1"),
        ("java", "void f(O a) { if (a instanceof T v) g(v); }", "v1 < a2; a2 < a1; v2 < v1"),
    ],
)  # fmt: skip
def test_each_kind_of_statement(language, source, expected):
    shared = {
        "ARMS": "a2 < 7; a3 < 8; a4 < 9; a5 < a2 a3 a4",
        "SUM": "v1 < s2; s2 < s1; t2 < t1 v2; v2 < v1; t3 < t1 t2",
        "COUNT": "i1 < 0; i2 < i1 i3; i3 < i1 i3; i4 < i1 i3",
        "SWAP": "a2 < b3; b2 < a3; b3 < b1; a3 < a1",
    }
    assert edges_of(source, language) == parse_edges(shared.get(expected, expected))


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "def f(o):\n o.a.b = 7\n return o"),
        ("java", "void f(O o) { o.a.b = 7; g(o); }"),
        ("javascript", "function f(o) { o.a.b = 7; g(o) }"),
        ("go", "func f(o T) { (*o).a.b = 7; g(o) }"),
        ("php", "function f($o) { $o->a->b = 7; g($o); }"),
        ("ruby", "def f(o)\n o.a.b = 7\n o\nend"),
    ],
)
def test_setting_a_member_changes_all_that_holds_it(language, source):
    assert edges_of(source, language) == parse_edges("o2 < o1 7; a1 < 7; b1 < 7; o3 < o2")


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "def f(k):\n g(k).a = 7\n g(k)[0] = 8"),
        ("javascript", "function f(k) { g(k).a = 7; g(k)[0] = 8 }"),
        ("ruby", "def f(k)\n g(k).a = 7\n g(k)[0] = 8\nend"),
    ],
)
def test_a_call_in_a_target_is_only_read(language, source):
    assert edges_of(source, language) == parse_edges("a1 < 7; g2 < g1; k2 < k1; k3 < k1")


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("javascript", "function f(o) { o.g({k: 1}); o.g({k: 2}) }", "o2 < o1; o3 < o1"),
        ("go", "func f(o T) { o.g(); p.g() }", "o2 < o1"),
        ("go", "func f(k T) { g(T{A: v}, T{A: v}, M{k: 1}) }", "v2 < v1; k2 < k1"),
        ("php", "function f() { $this->g(K, $o); $this->g(K, $o); }", "o2 < o1"),
        ("ruby", "def f\n g(@a, K)\n g(@a, K)\nend", "g2 < g1"),
        ("javascript", "function f() { this.a = 7; g(this.a) }", "a1 < 7; a2 < a1"),
        ("php", "function f() { $this->a = 7; g($this->a); }", "this1 < 7; a1 < 7; this2 < this1; a2 < a1"),
    ],
)  # fmt: skip
def test_fields_keys_and_constants_have_no_source_until_they_are_set(language, source, expected):
    assert edges_of(source, language) == parse_edges(expected)


@pytest.mark.parametrize(
    ("language", "source", "string"),
    [
        ("javascript", "function f(a, b) { return `b ${a?.b}` }", "`b ${a?.b}`"),
        ("ruby", "def f(a, b)\n /b #{a.b}/\nend", "/b #{a.b}/"),
        ("ruby", "def f(a, b)\n <<T\nb #{a.b}\nT\nend", "\nb #{a.b}\nT"),
    ],
)
def test_a_template_comes_from_the_variables_in_it(language, source, string):
    assert edges_of(source, language) == {string: {"a1"}}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int f() { a = 7; return this.a; }", "a1 < 7; a2 < a1"),
        ("int f() { this.a = 7; return a; }", "a1 < 7; a2 < a1"),
        ("int f(int a) { this.a = 7; return a; }", "a2 < 7; a3 < a1"),
        ("int f() { int a = 7; return this.a; }", "a1 < 7"),
        ("void f() { g(a -> this.a = 7); g(a); }", "a2 < 7; a3 < a1; g2 < g1"),
    ],
)
def test_a_java_field_needs_no_this_unless_a_variable_hides_it(source, expected):
    assert edges_of(source, "java") == parse_edges(expected)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", "int f() { return c ? g(1) : g(2); }"),
        ("javascript", "function f() { switch (c) { case 1: g(); break; default: g() } }"),
        ("go", "func f() { switch c { case 1: g(); case 2: g() } }"),
        ("ruby", "def f\n case c\n when 1 then g()\n when 2 then g()\n end\nend"),
    ],
)
def test_a_name_that_nothing_sets_is_the_same_in_each_case(language, source):
    assert edges_of(source, language) == parse_edges("g2 < g1")


def test_what_one_case_sets_does_not_reach_the_next():
    source = "func f() { switch c { case 1: a = 7; case 2: g(a) } }"
    assert edges_of(source, "go") == parse_edges("a1 < 7")


def test_a_step_comes_from_itself_but_a_use_in_a_loop_does_not():
    source = "void f(int i) { i++; while (c) g(); }"
    assert edges_of(source, "java") == parse_edges("i2 < i1 i2")


def test_an_annotation_is_read():
    source = "def f(a: T, b: T = 7):\n return T"
    assert edges_of(source, "python") == parse_edges("b1 < 7; T2 < T1; T3 < T1")


def test_a_token_with_no_edge_is_no_node():
    snippet = Snippet("def f(a, unused):\n return g(a, 7)", "python")
    assert [snippet.tokens[node] for node in data_flow(snippet)] == ["a", "a"]
    assert data_flow(Snippet("fn f(a: u8) -> u8 { a }", "rust")) == {}


@pytest.mark.parametrize(
    "body",
    [
        "return a" + " + a" * 3000,
        "while (a) " * 200 + "a = a",
        "[" * 900 + "a" + "]" * 900 + " = a",
        "a" + ".b" * 900 + " = a",
        "a[" * 200 + "a" + "]++" * 200,
        "`${" * 900 + "a" + "}`" * 900,
    ],
)
def test_very_deep_code_still_has_edges(body):
    assert data_flow(Snippet(f"function f(a) {{ {body} }}", "javascript"))


def test_only_the_first_thousand_names_and_literals_have_edges():
    snippet = Snippet(f"def f():\n {'a,' * 900} = g({'b,' * 9000})", "python")
    assert snippet.parses
    # The method's own name has no edge.
    assert len(data_flow(snippet)) == 999


@pytest.mark.parametrize(
    ("language", "source", "tokens"),
    [
        ("python", 'def f():\n    """Doc."""\n    return f"a {b}"  # why', 'def|f|(|)|:|return|f"a {b}"'),
        ("java", 'A() { /* why */ g("a b"); }', 'A|(|)|{|g|(|"a b"|)|;|}'),
        ("javascript", "function () { // why\n g(`a ${b}`) }", "function|(|)|{|g|(|`a ${b}`|)|}"),
        ("javascript", "f: function () { }", "f|:|function|(|)|{|}"),
        ("javascript", "async f() { }", "async|f|(|)|{|}"),
        ("go", 'func f() { g("a b") } // why', 'func|f|(|)|{|g|(|"a b"|)|}'),
        ("php", 'public function f() { g("a $b"); # why\n}', 'public|function|f|(|)|{|g|(|"a $b"|)|;|}'),
        ("ruby", 'def f # why\r\n  g "a #{b}"\r\nend', 'def|f|g|"a #{b}"|end'),
    ],
)  # fmt: skip
def test_code_tokens_have_whole_strings_and_no_comments(language, source, tokens):
    snippet = Snippet(source, language)
    assert snippet.tokens == tokens.split("|")
    assert "why" not in snippet.file() and "Doc" not in snippet.file()
    assert first_method(snippet.file(), language)
