"""Indexing and searching a project's libraries."""

import json
import os
import shutil
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from findfn.base.errors import FindfnError
from findfn.index.query import Query
from support.cache import stored_text
from support.editor import editing
from support.files import SHOP, eventually, function, run_findfn, write
from support.index import opened, search
from support.installed import bare_home

SLUG = """
    /** Turn a title into lower-case words with hyphens, for use in a URL. */
    export function slugify(title) { return title.toLowerCase().replace(/\\W+/g, "-"); }
"""
GZIP = """
    package java.util.zip;
    public class Gzip {
        /** Compresses the bytes of a stream with gzip. */
        public byte[] compress(InputStream in) { return deflater.deflate(in.readAllBytes()); }
    }
"""


@pytest.fixture(autouse=True)
def nothing_installed(tmp_path, monkeypatch):
    """Or this machine's own Python and JDK would be found."""
    bare_home(monkeypatch, tmp_path)


def install(root, packages, direct=None):
    """Each package is its index.js, or its files."""
    names = list(packages) if direct is None else direct
    write(root, {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "*")})})
    for name, files in packages.items():
        files = {"index.js": files} if isinstance(files, str) else files
        manifest = json.dumps({"name": name, "version": "1.2.3"})
        write(root / "node_modules" / name, {"package.json": manifest, **files})


def js(name):
    return f"export function {name}(value) {{ return handle_{name}(value); }}\n"


def found(workspace, text, **params):
    assert workspace.wait_for_libraries(120)
    hits = search(workspace, text, **params)
    return [(hit.library and hit.library.name, hit.unit.name) for hit in hits]


def shell(root, *words):
    return json.loads(run_findfn(root, *words, "--json", "--workers", 1, check=True).stdout)


@pytest.mark.parametrize(
    ("params", "text", "scope"),
    [
        ({"query": "read a file in:libraries"}, "read a file", "libraries"),
        ({"query": "IN:All read", "scope": "libraries"}, "read", "all"),
        ({"query": "read in:workspace in:libs"}, "read", "all"),
        ({"query": "logged in:never", "scope": "libraries"}, "logged in:never", "libraries"),
        ({"query": "failed in:all", "verbatim": True}, "failed in:all", "workspace"),
    ],
)
def test_a_word_or_a_parameter_gives_the_scope(params, text, scope):
    query = Query.parse(params)
    assert (query.text, query.scope) == (text, scope)


def test_a_wrong_scope_is_named():
    with pytest.raises(FindfnError, match="scope must be one of workspace, libraries, all"):
        Query.parse({"query": "read", "scope": "everything"})


def test_requests_brings_urllib3s_retry_and_a_second_project_embeds_nothing(root, tmp_path):
    for project in (root, second := tmp_path.resolve() / "second"):
        write(project, {"requirements.txt": "requests\n", ".venv/pyvenv.cfg": "home = /nowhere\n"})
        for name in ("requests", "urllib3"):
            for file in distribution(name).files:
                if ".." not in file.parts and file.suffix != ".pyc":
                    write(
                        project / ".venv/lib/python3.11/site-packages", {file: file.read_binary()}
                    )
    hits = shell(root, "retry a request with backoff in:libraries")
    assert {"name": "urllib3", "version": distribution("urllib3").version} in [
        hit["library"] for hit in hits[:3] if "Retry" in (hit["name"], hit["container"])
    ]
    shell(second, "index")
    status = shell(second, "index", "--scope", "libraries")
    assert (status["embedded"], status["libraries"]["units"] > 500) == (0, True)
    (hit,) = shell(second, "search", "Retry.get_backoff_time", "--scope", "libraries", "-n", 1)
    assert hit["uri"].startswith(second.as_uri())
    assert hit["libraryPath"] == "urllib3/util/retry.py"


async def test_nothing_is_indexed_until_someone_asks_and_then_with_progress(root, cache):
    write(root, SHOP)
    install(root, {"slug": SLUG})
    async with editing(root, options={"workers": 1}) as editor:
        before = await editor.ready()
        assert "slugify" not in await editor.names("make a url from a title")
        assert "libraries" not in await editor.status()
        assert not (cache / "libraries").exists()
        await editor.search("make a url from a title in:libraries")
        status = await editor.status()
        assert (status["state"], status["workspaceState"]) == ("indexing", "ready")
        status = await editor.ready()
        assert (status["libraries"]["count"], status["units"]) == (1, before["units"])
        (hit,) = await editor.search("make a url from a title", scope="libraries", excerptLines=2)
        assert hit["library"] == {"name": "slug", "version": "1.2.3"}
        assert "slugify" in hit["excerpt"][0]["text"]
        assert {"slugify", "resize_thumbnail"} <= set(await editor.names("title or picture in:all"))
        assert "slugify" not in await editor.names("make a url from a title")
        await editor.until(lambda _: any(hasattr(each, "libraries") for each in editor.statuses))


def test_many_small_libraries_are_joined_and_still_told_apart(root, tmp_path):
    packages = {f"pkg{number}": js(f"walrus{number}") for number in range(20)}
    install(root, packages)
    with opened(root) as workspace:
        assert found(workspace, "walrus7 in:libraries")[0] == ("pkg7", "walrus7")
        assert found(workspace, "walrus path:pkg12 in:libraries") == [("pkg12", "walrus12")]
        assert len(workspace.searcher("libraries").corpus.view().segments) == 1
    install(other := tmp_path.resolve() / "other", packages | {"slug": SLUG})
    with opened(other) as workspace:
        before = workspace.embedded
        assert found(workspace, "slugify in:libraries")[0] == ("slug", "slugify")
        assert workspace.embedded - before == 1


def test_direct_dependencies_are_indexed_first(root, cache):
    install(root, {"aaa": js("walrus"), "zzz": SLUG}, direct=["zzz"])
    shell(root, "index", "--scope", "libraries")
    written = sorted(cache.glob("libraries/*/files-*"), key=lambda file: file.name)
    assert [file.parent.name[:3] for file in written] == ["zzz", "aaa"]


def test_a_patch_is_followed_and_stays_in_its_own_project(root, tmp_path):
    for project in (root, other := tmp_path.resolve() / "other"):
        install(project, {"zoo": js("walrus")})
    with opened(root) as workspace:
        assert found(workspace, "walrus in:libraries") == [("zoo", "walrus")]
        # Of the same size, so that the listing does not show it.
        write(root, {"node_modules/zoo/index.js": js("wombat")})
        assert ("zoo", "walrus") not in found(workspace, "walrus in:libraries")
        assert found(workspace, "wombat in:libraries") == [("zoo", "wombat")]
        install(root, {"slug": SLUG})
        shutil.rmtree(root / "node_modules/zoo")
        eventually(lambda: found(workspace, "slugify in:libraries"), [("slug", "slugify")])
    assert [hit["name"] for hit in shell(other, "walrus in:libraries")] == ["walrus"]


def test_an_archives_hit_is_a_read_only_copy_in_the_cache(root, cache, tmp_path, monkeypatch):
    write(root, {"pom.xml": "<project/>", "Main.java": "class Main {}"})
    write(jdk := tmp_path / "jdk", {"release": 'JAVA_VERSION="17.0.1"\n', "lib/keep": ""})
    with zipfile.ZipFile(jdk / "lib/src.zip", "w") as archive:
        archive.writestr("java.base/java/util/zip/Gzip.java", GZIP)
        archive.writestr("java.base/sun/zip/Gzip.java", GZIP.replace("bytes of", "bytes in"))
    monkeypatch.setenv("JAVA_HOME", str(jdk))
    hit = shell(root, "compress bytes with gzip kind:method in:libraries")[0]
    file = Path(url2pathname(urlparse(hit["uri"]).path))
    assert hit["libraryPath"] == "java.base/java/util/zip/Gzip.java"
    assert (file.is_relative_to(cache.resolve()), file.stat().st_mode & 0o222) == (True, 0)
    assert file.read_text() == GZIP
    assert "deflater" in run_findfn(root, '"in.readAllBytes" in:libraries', "--code").stdout
    run_findfn(root, "cache", "clear", check=True)
    assert not file.exists()


@pytest.mark.parametrize(
    ("name", "text", "public"),
    [
        ("a.py", "def {}(url):\n    return socket.fetch(url)\n", ("_fetch_page", "fetch_page_now")),
        ("a.go", "func {}(url string) {{ socket.Fetch(url) }}\n", ("fetchPage", "FetchPageNow")),
        (
            "a.rs",
            "{}(url: Url) {{ socket.fetch(url); }}\n",
            ("fn fetch_page", "pub fn fetch_page_now"),
        ),
    ],
)
def test_public_api_ranks_above_internals_in_a_library_alone(root, tmp_path, name, text, public):
    files = {name: "package a\n" * name.endswith("go") + "\n".join(map(text.format, public))}
    write(root, files)
    write(sibling := tmp_path.resolve() / "sibling", files)
    private, public = (each.split()[-1] for each in public)
    with opened(root, libraries=(sibling,)) as workspace:
        question = "fetch the page at a url"
        assert found(workspace, f"{question} path:sibling in:libraries")[0] == ("sibling", public)
        assert found(workspace, question)[0] == (None, private)


def test_a_function_inside_another_is_no_api(root):
    source = (
        "function debounce(f) {\n  function delayCall() { setTimeout(f); }\n  delayCall();\n}\n"
    )
    install(root, {"timing": source})
    hits = shell(root, "delay a call with a timeout in:libraries", "--explain")
    lowered = {hit["name"]: "public API" in str(hit["explanation"]["reasons"]) for hit in hits}
    assert lowered == {"debounce": False, "delayCall": True}


def test_a_librarys_built_code_and_testing_tools_are_not_lowered(root):
    install(root, {"built": {"dist/index.js": SLUG}, "tools": {"testing/index.js": js("walrus")}})
    hits = shell(root, "make a slug for a walrus in:libraries", "--explain")
    reasons = [line for hit in hits for line in hit["explanation"]["reasons"]]
    assert (len(hits), [line for line in reasons if line.startswith("lowered")]) == (2, [])


def test_a_further_folder_is_followed_and_its_old_text_leaves_the_cache(root, tmp_path, cache):
    write(sibling := tmp_path.resolve() / "sibling", {"zoo.py": function("walrus"), **SHOP})
    write(root, {"notes.md": "# Notes\n"})
    options = "--library", sibling, "--scope", "libraries", "-n", 1
    assert shell(root, "search", "walrus", *options)[0]["library"]["name"] == "sibling"
    write(sibling, {"zoo.py": function("wombat")})
    assert shell(root, "search", "wombat", *options)[0]["name"] == "wombat"
    assert b"walrus" not in stored_text(cache / "libraries")
    result = run_findfn(root, "search", "walrus", "--library", tmp_path / "gone")
    assert (result.returncode, "is not a folder" in result.stderr) == (2, True)


def test_a_project_is_never_its_own_library(tmp_path):
    write(src := tmp_path.resolve() / "src", {"a/zoo.js": js("walrus"), "b/zoo.js": js("wombat")})
    with opened(src / "a", libraries=(src, src / "a")) as workspace:
        assert found(workspace, "walrus or wombat in:libraries") == [("src", "wombat")]


def test_library_code_like_ones_own_is_found(root):
    install(root, {"slug": SLUG, "zoo": js("walrus")})
    write(root, {"mine.js": SLUG.replace("slugify", "toSlug")})
    hits = shell(root, "search", "--like", "mine.js:2", "--scope", "libraries")
    assert [hit["name"] for hit in hits] == ["slugify", "walrus"]


def test_a_project_without_libraries_is_told_so(root):
    write(root, {"notes.md": "# Notes\n"})
    result = run_findfn(root, "read a file in:libraries", check=True)
    assert (result.stdout, result.stderr.startswith("No libraries were found.")) == ("", True)


def test_a_damaged_store_is_made_again(root, cache):
    install(root, {"slug": SLUG})
    with opened(root) as workspace:
        assert found(workspace, "slugify in:libraries")
        for file in cache.glob("libraries/*/files-*"):
            os.truncate(file, 100)
        eventually(lambda: found(workspace, "slugify in:libraries"), [("slug", "slugify")])


def test_past_its_limit_the_cache_drops_what_was_used_least_recently(tmp_path, cache, monkeypatch):
    def index(name):
        install(tmp_path / name, {f"lib{name}": SLUG})
        shell(tmp_path / name, "index", "--scope", "libraries")
        rows = json.loads(run_findfn(tmp_path, "cache", "list", "--json").stdout)
        return {Path(row["root"] or row["library"]).name.split()[0]: row["bytes"] for row in rows}

    size = sum(index("a").values())
    monkeypatch.setenv("FINDFN_CACHE_LIMIT", f"{2.05 * size / 1e6:f}")
    index("b")
    assert index("a").keys() == {"a", "liba", "b", "libb"}
    assert index("c").keys() == {"a", "liba", "c", "libc"}
    monkeypatch.setenv("FINDFN_CACHE_LIMIT", "lots")
    assert "a number of megabytes" in run_findfn(tmp_path / "a", "index").stderr
