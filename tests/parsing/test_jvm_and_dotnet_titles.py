"""Lambdas that are routes, test cases or tasks have titles in Kotlin, Java and C#."""

import pytest

from support.parsing import methods_of, title

KTOR = """
fun Application.routes() {
    routing {
        get("/users") {
            call.respond(users.map { it.name })
        }
        post("/users") { call.respond(add()) }
    }
}
"""
SPEK = """
class CartTest : DescribeSpec({
    describe("a cart") {
        it("starts empty") {
            check()
        }
    }
})
"""
GRADLE = """
tasks.register("bundle") {
    doLast {
        zip()
    }
}
"""
PLAIN = """
class A {
    fun f() {
        items.forEach {
            go(it)
        }
        launch {
            a()
            b()
            c()
        }
    }
}
"""
JAVALIN = """
class App {
    void start() {
        app.get("/users", ctx -> {
            ctx.json(users.stream().map(user -> user.name));
        });
    }
}
"""
MINIMAL_API = """
app.MapGet("/users", async (Db db) =>
{
    return await db.Users.Where(user => user.IsActive).ToListAsync();
});
"""


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        ("a.kt", KTOR, ["routes", "routes.GET /users", "routes.POST /users"]),
        ("a.kt", SPEK, ['a cart.it "starts empty"']),
        ("build.gradle.kts", GRADLE, ['register "bundle"']),
        ("a.kt", 'class T : StringSpec({\n  "adds" {\n    go()\n  }\n})', ["T.adds"]),
        ("a.kt", "val pool by lazy {\n  open()\n}", ["pool"]),
        ("A.java", "class A { Job job = later(() -> {\n  go();\n}); }", ["A.job"]),
        ("A.cs", "class A { Job job = Later(() => {\n  Go();\n}); }", ["A.job"]),
        ("a.kt", PLAIN, ["A.f"]),
        ("App.java", JAVALIN, ["App.start", "start.GET /users"]),
        ("Program.cs", MINIMAL_API, ["MapGet /users"]),
    ],
)
def test_titles(file, source, expected):
    assert [title(method) for method in methods_of(file, source)] == expected
