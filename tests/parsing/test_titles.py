"""Functions without a name of their own."""

from pathlib import PurePosixPath
from textwrap import dedent

import pytest

from findfn.parsing.files import parse_file
from findfn.parsing.unit import Kind

# Stands for a body of several lines.
BODY = "\n  first();\n  second();\n  third();\n"


def units(file, source):
    source = dedent(source).lstrip("\n").replace("…", BODY)
    if file.endswith(".php"):
        source = f"<?php\n{source}"
    return parse_file(PurePosixPath(file), source.encode()).units


def names(file, source, kind=Kind.METHOD):
    return [unit.name for unit in units(file, source) if unit.kind is kind]


SCRIPT = {
    "router.post('/users/login', auth, async (req, res) => {…})": ["POST /users/login"],
    "app.get(['/a', '/b'], (q, r, next) => next(), (q, r) => {…})": ["GET /a, /b"],
    "app.get(`/a`, wrap(async (c) => {…}))": ["GET /a"],
    "router.route('/x').get((q) => {…}).put(auth, (q) => {…})": ["GET /x", "PUT /x"],
    "const app = new Hono().get('/a', (c) => 1).post('/b', (c) => 2)": ["GET /a", "POST /b"],
    "function f() { app.get(`${base}/a`, () => 1) }": ["f", "GET /a"],
    "class A { @guard(() => {…}) f() {} }": ["f"],
    "each2(function step() {…}, function end() {…})": ["step", "end"],
    "app.use((req, res, next) => {…})": ["app.use"],
    "app.get('/a', function list() {…})": ["list"],
    "socket.on('close', function () {…}.bind(this))": ['on "close"'],
    "bus.on(Events.CLOSE, () => {…})": ["on Events.CLOSE"],
    "watch(() => route.path, () => {…}); onMounted(() => {…})": ["watch route.path", "onMounted"],
    "$(function () { $('#save').click(function () {…}) })": ['click "#save"'],
    "cli.command('deploy <env>').option('-f').action(() => {…})": ["command deploy"],
    "gulp.task('build', ['clean'], () => {…})": ["task build"],
    "passport.use(new Strategy(function (user) {…}))": ["passport.use"],
    "setInterval(() => {…}, 5)": ["setInterval"],
    "describe('a', () => { beforeEach(() => {…}); it.only('b', () => 1) })": [
        "beforeEach",
        'it "b"',
    ],
    "describe.each([1])('a', () => { test.each([2])('b', () => 1) })": ['test "b"'],
    "module.exports = function (app) { app.get('/a', () => 1) }": ["exports", "GET /a"],
    "function f() { s.on('data', (d) => {…}); s.on('end', () => done()) }": ["f", 'on "data"'],
    "function F() { useEffect(() => {…}, []); const g = useCallback(() => 1) }": [
        "F",
        "useEffect",
        "g",
    ],
    "function f() { a.map(() => {…}); b.then(() => {…}); new Promise(() => {…}) }": ["f"],
    "function f() { setTimeout(() => {…}); load('a', (err) => {…}) }": ["f"],
    "const total = computed(() => 1), up = a(b(3, async () => {…}))": ["total", "up"],
    "const list = procedure.input(schema).query(async () => {…})": ["list"],
    "const Row = connect(state)((props) => 1)": ["Row"],
    "const useCart = defineStore('cart', () => {…})": ["useCart"],
    "const now = fast ? () => 1 : () => 2, raf = w.raf || function () {}": ["now", "raf"],
    "const all = users.map((u) => u.name).join(), one = (() => 1)()": [],
    "class A { save = debounce(() => 1); static b = () => 2 }": ["save", "b"],
    "x = { save: debounce(function () {}) }; exports.load = wrap(() => 1)": ["save", "load"],
    "export default defineEventHandler(() => 1)": ["default defineEventHandler"],
    "export default memo(function Row() {})": ["Row"],
    "a['b-c'] = () => 1; a[Kind.D] = () => 2; a[e] = () => 3": ["b-c", "Kind.D", "a[e]"],
    "a.b ??= () => 1": ["b"],
    "Object.defineProperty(A.prototype, 'size', { get: function () {} })": ["size"],
    "Object.defineProperties(a, { size: { get() {} } })": ["size"],
    "const size = computed({ get: () => 1 })": ["size"],
    "a.__defineGetter__('size', function () {})": ["size"],
}


@pytest.mark.parametrize("file", ["a.js", "a.ts"])
def test_scripts(file):
    assert {source: names(file, source) for source in SCRIPT} == SCRIPT


OTHERS = [
    ("a.ts", "const a = (() => 1) as F, b = (async () => 2) satisfies G", ["a", "b"]),
    ("a.ts", "const a = <F>(() => 1), b = wrap<T>((() => 2) as G)", ["a", "b"]),
    ("a.ts", "export default (async () => 1) satisfies Handler", ["default"]),
    ("a.go", 'func f() { http.HandleFunc("/a", func() {}) }', ["f", "HandleFunc /a"]),
    ("a.go", 'func f() { m.Handle("GET /a", http.HandlerFunc(func() {})) }', ["f", "GET /a"]),
    ("a.go", 'func f() { m.Handle(http.MethodGet, "/a", func() {}) }', ["f", "Handle /a"]),
    ("a.go", 'func f() { t.Run("empty", func() {}) }', ["f", 'Run "empty"']),
    ("a.go", "func f() { go func() {…}(); defer func() {…}(); once.Do(func() {…}) }", ["f"]),
    ("a.go", "var pool = sync.Pool{New: func() any { return 1 }}", ["New"]),
    ("a.go", 'var m = map[string]F{"up": func() {}, "down": wrap(func() {})}', ["up", "down"]),
    ("a.go", "var load = sync.OnceValue(func() int {…})", ["load"]),
    ("a.go", 'func f() C { return C{Name: "up", Action: func() {…}} }', ["f", "command up"]),
    ("a.rb", "namespace :db do\ntask purge: :environment do…end\nend", ["task purge"]),
    ("a.rb", "get '/a' do…end\npost('/b') { 1 }", ["GET /a", "POST /b"]),
    (
        "a.rb",
        "class A\nscope :old, -> { 1 }\nscope :new, lambda { 2 }\nbefore_save do…end\nend",
        ["scope old", "scope new", "before_save"],
    ),
    ("a.rb", "RSpec.describe A do\nit 'works' do…end\nend", ['it "works"']),
    ("a.rb", "def f\nFile.open('x') do…end\nmeasure(:x) do…end\nend", ["f"]),
    ("a.rb", "A.class_eval do\n%w[a].each do…end\ndef f; end\nend", ["f"]),
    ("a.rb", "A = { up: -> { 1 } }\nB = Proc.new { 2 }", ["up", "B"]),
    ("a.php", "Route::get('users', function () {…})->name('a');", ["GET users"]),
    ("a.php", "Route::prefix('a')->group(function () { $r->put('/b', fn () => 1); });", ["PUT /b"]),
    ("a.php", "add_action('init', function () {…}, 10);", ['add_action "init"']),
    ("a.php", "$a = ['up' => fn () => 1]; $b['down'] = function () {};", ["up", "down"]),
    ("a.php", "class A { public int $a { set { f(); } get => 1; } }", ["a"]),
    ("a.php", "interface A { public int $a { get; } }", []),
    ("a.py", "class A:\n a = property(lambda s: 1)\n b = property(fget=lambda s: 2)", ["a", "b"]),
    ("a.py", "a = defaultdict(lambda: 0)", []),
]


@pytest.mark.parametrize(("file", "source", "expected"), OTHERS)
def test_other_languages(file, source, expected):
    assert names(file, source) == expected


def test_a_route_covers_its_call_and_has_the_comment_above():
    (unit,) = units("a.js", "// Log in.\nrouter.post(\n  '/login',\n  () => {…});")
    assert (unit.doc, unit.range.start[:2], unit.range.end.line) == ("Log in.", (1, 0), 7)
    assert (unit.name_range.start[:2], unit.name_range.end[:2]) == ((2, 2), (2, 10))


def test_each_link_of_a_chain_has_its_own_lines_and_comment():
    source = "r.route('/a')\n  // Read.\n  .get(() => {…})\n  // Write.\n  .put(() => {…});"
    found = [
        (unit.doc, unit.range.start.line, unit.range.end.line) for unit in units("a.js", source)
    ]
    assert found == [("Read.", 0, 6), ("Write.", 8, 12)]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.rake", 'desc "Rotate the keys"\ntask :rotate do…end'),
        (
            "a.go",
            'var c = &C{\nUse: "rotate [id]",\nShort: "Rotate the keys",\nRunE: func() {…},\n}',
        ),
    ],
)
def test_a_description_in_the_code_is_the_doc(file, source):
    (unit,) = (unit for unit in units(file, source) if unit.kind is Kind.METHOD)
    assert (unit.name.split()[1:], unit.summary) == (["rotate"], "Rotate the keys")


def test_a_group_is_a_container_and_only_real_cases_are_tests():
    source = "describe('Cart', () => { it('adds', () => 1) }); schema.test('even', () => 1)"
    found = [(u.container, u.is_test) for u in units("a.js", source) if u.kind is Kind.METHOD]
    assert found == [("Cart", True), ("", False)]


@pytest.mark.parametrize(
    "wrapper",
    [
        "(function () {%s})();",
        "(() => {%s})();",
        "(function () {%s}).call(this);",
        "!function () {%s}();",
        "define(['a'], function (a) {%s});",
        "(function (root, make) { make(); }(this, function () {%s}));",
    ],
)
def test_a_wrapper_round_a_file_is_no_unit(wrapper):
    source = wrapper % "\nvar LIMIT = 5;\nfunction f() { var local = 1; }\n"
    assert (names("a.js", source), names("a.js", source, Kind.VALUE)) == (["f"], ["LIMIT"])


def test_a_long_title_is_cut_to_one_line():
    (name,) = names("a.js", "it(`a\n  b %s`, () => 1)" % ("é" * 500))
    assert name == 'it "a b ' + "é" * 75 + '…"'


def test_deep_callbacks_do_not_lose_the_file():
    assert names("a.js", "it('a', () => {\n" * 50 + "})\n" * 50)[0] == 'it "a"'
