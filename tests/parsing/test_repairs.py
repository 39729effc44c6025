"""Valid code that a grammar misreads still gives its units, rightly named."""

from pathlib import PurePath, PurePosixPath

import pytest

from findfn.parsing.files import parse_file
from findfn.parsing.languages import detect
from findfn.parsing.unit import Kind
from support.parsing import check_methods, methods_of, title

BODY = " {\n  go(1);\n}\n"


def definitions(file, source):
    units = parse_file(PurePosixPath(file), source.encode()).units
    return [title(unit) for unit in units if unit.kind is not Kind.BLOCK]


def check_function(file, source, expected):
    """It is whole, has its comment and its call, and its neighbours are unharmed."""
    before, found, after = methods_of(file, f"int a() {{}}\n\n/* Doc. */\n{source}\nint z() {{}}")
    assert (before.name, title(found), after.name) == ("a", expected, "z")
    assert (found.summary, found.api[-1:]) == ("Doc.", ["go"])
    assert found.rows == range(2, 3 + source.count("\n"))


@pytest.mark.parametrize("file", ["a.c", "a.cc"])
@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("void * __attribute__((malloc)) grab(size_t n)", "grab"),
        ("static void PRINTF_LIKE(2, 3)\nnote(const char *format, ...)", "note"),
        ("__printf(1, 2)\nstatic void note(const char *format, ...)", "note"),
        ("static void printflike(1, 2) note(const char *format, ...)", "note"),
        ("static int __init __cold start(void)", "start"),
        ("static struct page * __must_check grab(char __user *from)", "grab"),
        ("struct __packed page grab(void)", "grab"),
        ("API(const char *) version(void)", "version"),
        ("API(int)\nversion(void)", "version"),
        ("STACK_OF(X509) *chain(SSL *s)", "chain"),
        ("JNIEXPORT jint JNICALL Java_A_run(JNIEnv *env)", "Java_A_run"),
        ("BOOL\nWINAPI\nDllMain(_In_ HINSTANCE self, _Out_writes_(n) char *to)", "DllMain"),
        ("static void __stop(struct q *q)\n\t__releases(&q->lock)\n\t__acquires(rcu)", "__stop"),
        ("static inline u32 READ_REG(struct chip *c)", "READ_REG"),
        ("enum colour pick(void)", "pick"),
        ("void (*handler_of(int signal))(int)", "handler_of"),
        ("int (isspace)(int c)", "isspace"),
        ("int apply(int (*f)(int), int x UNUSED)", "apply"),
        ("SYSCALL_DEFINE2(chmod, const char __user *, path, umode_t, mode)", "chmod"),
        ("SYSCALL_DEFINE0(sync)", "sync"),
        ("static PHP_MINIT_FUNCTION(curl)", "curl"),
        ("PHP_METHOD(Cart, total)", "Cart.total"),
        ("TEST(Cart,IsEmpty)", "Cart.IsEmpty"),
        ("TEST_F(CartTest,\n       AddsItems)", "CartTest.AddsItems"),
        ("BOOST_FIXTURE_TEST_CASE(adds_items, Fixture)", "adds_items"),
        ('TEST_CASE("adds (two) items", "[cart]")', "adds (two) items"),
        ('TEST_CASE_METHOD(Fixture, "adds items")', "adds items"),
        ("ISR(TIMER0_vect)", "TIMER0_vect"),
        ("int BPF_PROG(on_exec, struct task *t)", "on_exec"),
        ("static int NAME(decode)(struct d *d)", "decode"),
        ("extern double\n__NTH (atof (const char *s))", "atof"),
    ],
)
def test_macros_in_the_head_of_a_function(file, head, name):
    check_function(file, head + BODY, name)


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("char *copy(text, n)\n  char *text;\n  int n;\n", "copy"),
        ("struct node **\nfind(tree, compare)\n  struct node *tree; int (*compare)();\n", "find"),
        ("main(argc, argv)\n  char **argv;\n", "main"),
        ("main()", "main"),
    ],
)
def test_old_style_functions(head, name):
    check_function("a.c", head + BODY, name)


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("void Tree::Add(Node* lib_nonnull child,\n  int at) LOCKED(mu_)", "Tree.Add"),
        ("Node* lib_nullable Tree::Find(Key) const NOEXCEPT_IF(true)", "Tree.Find"),
        ("inline Handle::operator bool() const", "Handle.operator bool"),
        ("Handle::operator const char*() const", "Handle.operator const char*"),
        ("API_INLINE Handle::~Handle() API_NOEXCEPT", "Handle.~Handle"),
        ("API_INLINE Handle::Handle(int fd) : fd_{fd}, open_(true)", "Handle.Handle"),
        ("Handle::Handle(Fd) NOEXCEPT : fd_{1}, Base<int>{2}", "Handle.Handle"),
        ("API Bag& Bag::operator=(Bag&& b) NOEXCEPT", "Bag.operator="),
        ("API bool operator<(A a, A b) PURE", "operator<"),
        ("API int Bag::operator()(int a) PURE", "Bag.operator()"),
        ("void* operator new[](size_t n) THROWS(bad)", "operator new[]"),
        (
            "template <class T, int N = (1 > 2)>\nAPI auto Bag<T>::get() LIFE -> decltype(x())",
            "Bag.get",
        ),
        ("template <class T>\n  requires Small<T>\nAPI void put(T t)", "put"),
        ("template <>\nAPI void put<int>(int t)", "put"),
        ('extern "C" API int run(void)', "run"),
        ("[[nodiscard]] API std::function<void(int)> maker()", "maker"),
        ("__global__ void __launch_bounds__(256) blur(float* __restrict__ p)", "blur"),
        ("export API int sum(int a = 1, Opt o = {})", "sum"),
    ],
)
def test_cpp_functions(head, name):
    check_function("a.cc", head + BODY, name)


def test_the_members_of_a_class_full_of_macros():
    source = """
LIB_BEGIN_NAMESPACE
namespace ui VISIBLE(default) {
class UI_API DEPRECATED("no") View final : public QWidget, BASE(View) {
  Q_OBJECT
  Q_PROPERTY(int zoom READ zoom NOTIFY moved)
 public:
  explicit View(Parent) NOEXCEPT {}
  UI_API ~View() OVERRIDE {}
  UI_API explicit operator bool() const { return 1; }
  Q_INVOKABLE int zoom() const REQUIRES(mu_) { return 1; }
  virtual void draw() LOCKS(mu_) = 0;
  View(const View&) = delete;
  UI_API static const int LIMIT = 3;
 public Q_SLOTS:
  void reset() {}
 signals:
  void moved();
 private slots:
  struct PACKED Cell { int x GUARDED_BY(mu_); int get() PURE { return x; } };
  DISALLOW_COPY(View)
};
}
LIB_END_NAMESPACE
"""
    members = ["View", "~View", "operator bool", "zoom", "draw", "LIMIT", "reset", "Cell"]
    assert definitions("a.h", source) == ["ui.View", *(f"View.{m}" for m in members), "Cell.get"]


@pytest.mark.parametrize("file", ["a.c", "a.cc"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("struct __attribute__((packed)) header { int a; };", ["header"]),
        ("EXPORT struct ALIGNED(8) header { int a; } __packed;", ["header"]),
        ("typedef struct { int a; } PACKED header_t;", ["header_t"]),
        ("typedef struct {\n  int a;\n} HEADER, *PHEADER;", ["HEADER"]),
        ("typedef int (CALLBACK *visit_t)(int);", ["visit_t"]),
        ("typedef unsigned wide_t __attribute__((aligned(8)));", ["wide_t"]),
        ("enum API mode { FAST };", ["mode", "mode.FAST"]),
        ("static const struct id ids[] __initconst = { {1} };", ["ids"]),
        ("static int __read_mostly limit = 3;", ["limit"]),
        ("API const unsigned int MAX_SIZE = 3;", ["MAX_SIZE"]),
        ("static const char *names[] UNUSED = { 0 };", ["names"]),
        ("static const struct { int a; } table[] = { {1} };", ["table"]),
        ("const struct flag flags[] = {\n#include <flags.h>\n};", ["flags"]),
        ("#define SWAP(a) do { \\\n  /* why */ \\\n  f(a); \\\n} while (0)", ["SWAP"]),
    ],
)
def test_types_and_values_behind_macros(file, source, expected):
    assert definitions(file, f"BEGIN_DECLS\n\n{source}\nint z() {{}}\n") == [*expected, "z"]


@pytest.mark.parametrize("file", ["a.c", "a.cc", "a.cs"])
@pytest.mark.parametrize(
    "function",
    [
        "int f() {\n#if A\n if (a) {\n#elif B\n if (b) {\n#else\n {\n#endif\n go(); }\n}",
        "#if A\nint f(int a) {\n#else\nint f() {\n#endif\n go();\n}",
        "#if A\nint f(int a)\n#else\n#include <b.h>\nint f()\n#endif\n{\n go();\n}",
        "int f() {\n#if A\n go(1,\n#else\n go(2,\n#endif\n 3);\n}",
        "int f() {\n#if A\n if (a) {\n#endif\n go();\n#if A\n }\n#endif\n}",
        "int f() {\n#if false\n if (a) {\n#else\n if (b) {\n#endif\n go(); }\n}",
        "int f() {\n if (a) { }\n#if A // why\n else if (b) { }\n#endif\n else { go(); }\n}",
    ],
)
def test_branches_that_split_a_function(file, function):
    source = (
        f"{function}\n#if A\nint y() {{}}\n#elif B\nint y() {{}}\n#else\nint z() {{}}\n#endif\n"
    )
    found = methods_of(file, f"class A {{\n{source}}}" if file == "a.cs" else source)
    assert [method.name for method in found] == ["f", "y", "y", "z"]
    assert [call.removeprefix("A.") for call in found[0].api] == ["go"]


def test_a_body_that_cannot_be_parsed_spoils_nothing_else():
    source = "int f(void)\n{\n\tgo(1);\n\tQ_UNUSED(a)\n}\n\nint g(void)\n{\n\tgo();\n}\n"
    assert [(m.name, m.rows, "go" in m.api) for m in methods_of("a.c", source)] == [
        ("f", range(5), True),
        ("g", range(6, 10), True),
    ]


def test_a_starred_comment_outlives_a_syntax_error():
    source = (
        "/*****\n * Hosts\n *****/\nint a(void)\n{\n  if (x) {\n}\n\nint b(void)\n{\n  go();\n}\n"
    )
    assert [m.api for m in methods_of("a.c", source) if m.name == "b"] == [["go"]]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("cfg_rt! {\n  pub fn a() {}\n  pub struct S;\n  const N: u8 = 1;\n}", ["a", "S", "N"]),
        ("cfg_rt! {\n  cfg_io! {\n    impl S {\n      fn a() {}\n    }\n  }\n}", ["S.a"]),
        ("impl S {\n  cfg_rt! {\n    fn a() {}\n  }\n}", ["S.a"]),
        ("mod m {\n  wrap!(\n    fn a() {}\n  );\n}", ["m.a"]),
        ("feature! {\n  #![unix]\n  fn a() {}\n}", ["a"]),
        (
            'cfg_if! {\n if #[cfg(a = "}")] { fn a() {} } else if #[cfg(b)] { fn b() {} }\n'
            " else { fn c<'a>(x: &'a u8) {} }\n}",
            ["a", "b", "c"],
        ),
        ("cfg_select! {\n  unix => {\n    fn a() {}\n  }\n  _ => { fn b() {} }\n}", ["a", "b"]),
        ("lazy_static! {\n  static ref NAMES: Vec<u8> = vec![];\n}", ["NAMES"]),
        ("bitflags! {\n  pub struct Mode: u32 {\n    const READ = 1;\n  }\n}", ["Mode"]),
        ("proptest! {\n  #[test]\n  fn sorts(v in any::<u8>(), n in 0..9) { go(); }\n}", ["sorts"]),
        ("fn a() {\n  quote! {\n    fn made() {}\n  }\n}", ["a"]),
    ],
)
def test_rust_items_in_macros(source, expected):
    assert definitions("a.rs", source + "\nfn z() {}\n") == [*expected, "z"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("@OptIn(A::class)\n@Composable\nprivate fun F() {\n  go()\n}", ["F"]),
        ('@Preview(\n  name = "a)",\n)\n// Why.\n@Composable\nfun F() {\n  go()\n}', ["F"]),
        ('@Suppress("a") internal fun f() {\n  go()\n}', ["f"]),
        ("@A\n@B(1)\nprivate fun f() {\n  go()\n}", ["f"]),
        ("@Target(X)\nannotation class Slow", ["Slow"]),
        ("class A {\n  fun f() {\n    val b = 1\n    set = set or b\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f() {\n    val b = 1\n    get.add(b)\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f() {\n    val b = 1\n    set(b, 2)\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f() {\n    val b = 1\n    get(b).go()\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f() {\n    open = true\n    final += 1\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f() {\n    open(1)\n    suspend { go() }\n  }\n}", ["A", "A.f"]),
        ("class A {\n  fun f(dynamic: Int) {\n    if (dynamic > 1) go()\n  }\n}", ["A", "A.f"]),
        ("class A\n@Inject\nconstructor(\n  val b: B,\n) : C() {\n  fun f() {}\n}", ["A", "A.f"]),
        ("class A<T> // Why.\n  private constructor(b: B) {\n  fun f() {}\n}", ["A", "A.f"]),
        ("class A @Inject\ninternal constructor(b: B) {\n  fun f() {}\n}", ["A", "A.f"]),
        ("class A\n(val b: B) {\n  fun f() {}\n}", ["A", "A.f"]),
        ("class A { fun f() = 1 }", ["A", "A.f"]),
        ('class A {\n  var n = 0\n    @JvmName("m") set(v) { field = v }\n}', ["A", "A.n"]),
        ("context(log: Log)\nfun f() {\n  go()\n}", ["f"]),
    ],
)
def test_kotlin(source, expected):
    assert definitions("a.kt", f"package p\n\n{source}\n\nfun z() {{}}\n") == [*expected, "z"]


@pytest.mark.parametrize(
    "source",
    [
        "function f(a: ?number, b?: string): Array<*> { go(); }",
        "export const f = async <T: Item>(a: T): Promise<T> => { go(); };",
        "function f(a: {| +b: string |}, c: {d: 1, ...}): boolean %checks { go(); }",
        "function f(done: (string, number) => void, each: Item => mixed) { go((done: any)); }",
        "import typeof B from 'b';\nopaque type Id = string;\nfunction f(a: Id) { go(<b />); }",
        "type P = {\n  ...Q,\n  [string]: (A) => B,\n};\nfunction f(p: P) { go(); }",
    ],
)
def test_flow(source):
    check_methods("a.js", source + "\nfunction z() {}", {"f": "go", "z": ""})
    assert methods_of("a.js", source)[0].language == "javascript"


@pytest.mark.parametrize(
    ("file", "text", "language"),
    [
        *[(f"a.{extension}", "", "cpp") for extension in ("cu", "cuh", "ino", "cppm", "ixx")],
        *[(name, "", "python") for name in ("a.pyi", "SConstruct", "defs.bzl")],
        *[(name, "", "ruby") for name in ("a.gemspec", "config.ru", "Rakefile", "Gemfile")],
        ("a.csx", "", "csharp"),
        ("a.module", "<?php\n", "php"),
        ("a.inc", "<?php\n", "php"),
        ("a.inc", "#define A 1\n", "c"),
        ("a.inc", "mov ax, 1\n", None),
        ("a.install", "usr/bin\n", None),
        ("a.h", "#include <vector>\n", "cpp"),
        ("a.h", "struct A {\r\n  int n;\r\n\r\n  int get() { return n; }\r\n};\r\n", "cpp"),
        ("a.h", "inline int f(std::string s) {\n}\n", "cpp"),
        ("a.h", "#include <a.h>\n/* See A::b(). */\nstruct a {\n\tint (*f)(void);\n};\n", "c"),
    ],
)
def test_families_of_extensions(file, text, language):
    found = detect(PurePath(file), text)
    assert (found and found.name) == language


@pytest.mark.parametrize("opening", ["export {", "LIB_NAMESPACE(io) {", "export namespace io {"])
def test_scopes_that_are_not_spelt_namespace(opening):
    source = f"export module io;\nimport std;\n{opening}\nint f() {{ return 1; }}\n}}\n"
    assert definitions("a.cppm", source) == ["io.f" if "namespace" in opening else "f"]


def test_a_value_with_a_constructor():
    assert definitions("a.cc", 'const Path ROOT("/");\nREGISTER("a");\n') == ["ROOT"]


def test_accessors_with_code():
    source = """
    class A {
      int Plain { get; set; }
      int Count { get => Go(); }
      event Handler Moved { add { Go(); } remove { } }
    }
    """
    check_methods("a.cs", source, {"A.Count": "A.Go", "A.Moved": "A.Go"})
    source = """
    class A {
      val plain = 1
      var count: Int
        get() = 1
        private set(n) { go(n) }
    }
    val String.size get() = go()
    """
    check_methods("a.kt", source, {"A.count": "go", "size": "go"})
