import pytest

from findfn.index.libraries.finders import find_libraries
from support.files import write
from support.installed import archive, artifact, bare_home, coordinates, needs, pom, summary
from support.systems import link


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    return bare_home(monkeypatch, tmp_path)


def jars(root):
    return summary(find_libraries([root]), "maven")


def managing(*dependencies):
    return f"<dependencyManagement>{needs(*dependencies)}</dependencyManagement>"


def test_the_first_jdk_that_has_its_source(root, home, monkeypatch):
    write(root, {"src/main/java/com/acme/shop/Main.java": ""})
    write(
        home,
        {
            "17/lib/modules": "",
            "21/bin/java": "",
            "21/release": 'JAVA_VERSION="21.0.2"',
            "bin/x": "",
        },
    )
    source = archive(home / "21/lib/src.zip", {})
    link(home / "17/lib/src.zip", "../../missing/src.zip")
    link(home / "bin/java", home / "21/bin/java")
    monkeypatch.setenv("JAVA_HOME", str(home / "17"))
    monkeypatch.setenv("PATH", str(home / "bin"))
    assert [(each.label, each.place) for each in find_libraries([root])] == [("jdk 21.0.2", source)]


def test_versions_come_from_properties_parents_and_boms(root, home):
    for name in "abcd":
        for version in ("1.9", "1.10", "1.10-rc1"):
            artifact(home, f"org.x:{name}", version)
    artifact(
        home, "org.x:bom", "1.9", managing(("org.x:b", "${project.version}"), ("org.x:a", "1.10"))
    )
    bom = ("org.x:bom", "1.9", "<type>pom</type><scope>import</scope>")
    artifact(
        home,
        "org.x:parent",
        "1",
        "<properties><a>1.10</a></properties>" + managing(bom, ("org.x:a", "${a}")),
    )
    top = f"<parent>{coordinates('org.x:parent', '1')}</parent><name>caf&eacute;</name><properties><a>${{c}}</a><c>1.9</c></properties><modules><module>examples/app</module></modules>"
    below = f"<parent>{coordinates('my:top', '1')}<relativePath>../..</relativePath></parent>"
    below += needs(
        ("org.x:a",), ("org.x:b",), ("org.x:c", "${c}"), ("org.x:d", "[1,2)"), ("my:top", "1")
    )
    artifact(home, "my:top", "1")
    write(
        root, {"pom.xml": pom("my:top", "1", top), "examples/app/pom.xml": pom("my:app", "", below)}
    )
    assert jars(root) == ["org.x:a 1.9*", "org.x:b 1.9*", "org.x:c 1.9*", "org.x:d 1.10*"]


def test_maven_passes_on_the_nearest_of_what_is_needed_to_run(root, home):
    for name in ("near", "pinned", "tested", "optional", "excluded"):
        artifact(home, f"x:{name}", "1")
        artifact(home, f"x:{name}", "2")
    artifact(home, "x:b", "1", needs(("x:near", "2"), ("x:excluded", "1"), ("x:a", "1")))
    unused = (
        ("x:tested", "1", "<scope>test</scope>"),
        ("x:optional", "1", "<optional>true</optional>"),
    )
    artifact(home, "x:a", "1", needs(("x:b", "1"), ("x:near", "1"), ("x:pinned", "1"), *unused))
    exclusion = f"<exclusions><exclusion>{coordinates('*:excluded')}</exclusion></exclusions>"
    write(
        root,
        {
            "pom.xml": pom(
                "my:app", "1", needs(("x:a", "1", exclusion)) + managing(("x:pinned", "2"))
            )
        },
    )
    assert jars(root) == ["x:a 1*", "x:b 1", "x:near 1", "x:pinned 2"]


def test_circles_and_broken_poms_cost_nothing_else(root, home):
    artifact(
        home,
        "x:a",
        "1",
        f"<parent>{coordinates('x:a', '1')}</parent>"
        + managing(("x:a", "1", "<scope>import</scope>"))
        + needs(("x:b",)),
    )
    body = f"<properties><v>{'${v}' * 50}</v></properties><modules><module>.</module></modules>"
    write(
        root,
        {
            "pom.xml": pom("my:app", "1", body + needs(("x:a", "${v}"), ("x:../..", "1"))),
            "other/pom.xml": "<project",
        },
    )
    assert jars(root) == ["x:a 1*"]


def test_the_local_repository_may_be_moved(root, home):
    jar = artifact(home / "elsewhere", "x:a", "1")
    settings = "<!-- <localRepository>/no</localRepository> --><localRepository>${user.home}/elsewhere/.m2/repository</localRepository>"
    write(home, {".m2/settings.xml": f"<settings>{settings}</settings>"})
    write(root, {"pom.xml": pom("my:app", "1", needs(("x:a", "1")))})
    assert find_libraries([root])[0].place == jar


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"build.gradle": "implementation 'x:a:1.1'\n// api 'x:b:1'\n/*\napi 'x:b:1' */"}, "1.1"),
        ({"build.gradle": "ext.v = '1.1'\napi group: 'x', name: 'a', version: v"}, "1.1"),
        (
            {
                "settings.gradle": "",
                "gradle.properties": "v=1.1",
                "app/build.gradle": 'api "x:a:$v"',
            },
            "1.1",
        ),
        ({"build.gradle.kts": 'val v = "1.1"\napi("x:a:${v}")'}, "1.1"),
        ({"build.gradle.kts": 'extra["v"] = "1.1"\napi("x:a:${property("v")}")'}, "1.1"),
        ({"build.gradle.kts": 'api(platform("x:bom:1"))\napi("x:a")'}, "1.1"),
        ({"build.gradle": "api 'x:a:+'", "gradle.lockfile": "x:a:1.1=compileClasspath"}, "1.1"),
        (
            {
                "build.gradle": "",
                "gradle/libs.versions.toml": '[versions]\nv = "1.1"\n[libraries]\na = { module = "x:a", version.ref = "v" }\nodd = 3',
            },
            "1.1",
        ),
        ({"build.gradle": "api 'x:a:1.+'"}, "1.2"),
        ({"build.gradle": 'api "x:a:${unknown()}"'}, "2.0"),
    ],
)
def test_gradle(root, home, files, version):
    for each in ("1.1", "1.2", "2.0"):
        artifact(home, "x:a", each, by="gradle")
    artifact(home, "x:b", "1", by="gradle")
    artifact(home, "x:bom", "1", managing(("x:a", "1.1")), by="gradle")
    write(root, files)
    assert jars(root) == [f"x:a {version}*"]


def test_gradle_settles_a_conflict_by_the_newest(root, home):
    artifact(home, "x:a", "1", needs(("x:b", "2")), by="gradle")
    artifact(home, "x:b", "1", by="gradle")
    artifact(home, "x:b", "2", by="gradle")
    write(root, {"build.gradle": "api 'x:a:1', 'x:b:1'"})
    assert jars(root) == ["x:a 1*", "x:b 2*"]
