import json
import os

import pytest

from findfn.index.libraries.contents import list_files
from findfn.index.libraries.finders import find_libraries
from support.files import write
from support.installed import bare_home, package, summary
from support.systems import link, posix_only

MANIFESTS = (
    "pyproject.toml Pipfile setup.cfg requirements.txt .venv/pyvenv.cfg package.json go.mod go.work"
    " vendor/modules.txt Cargo.toml Cargo.lock composer.json vendor/composer/installed.json Gemfile"
    " Gemfile.lock pom.xml build.gradle gradle/libs.versions.toml .tool-versions".split()
)


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    return bare_home(monkeypatch, tmp_path)


def test_a_project_has_only_the_ecosystems_that_it_uses(root, home):
    write(root, {"main.c": "", "tests/data/pom.xml": "", "examples/a/go.mod": ""})
    assert find_libraries([root, root / "missing"]) == []


def test_an_extra_folder_is_listed_once_and_wins_over_a_link_to_it(root, home):
    package(root, "app", dependencies={"a": "*"})
    package(root / "node_modules/b", "b")
    link(root / "node_modules/a", package(home / "sibling", "a"))
    found = find_libraries([root], [home / "sibling", home / "missing", home / "sibling/."])
    assert summary(found) == ["sibling*", "b 1.0.0"]
    assert (found[0].ecosystem, found[0].is_editable) == ("folder", True)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"dependencies": 3, "packages": [3, {"name": 3}]}',
        b"require (\nx\n=>\nreplace a =>\nuse \x00\ngo\n",
    ],
    ids=range(5),
)
def test_broken_manifests_hide_nothing_else(root, content, caplog):
    write(root, dict.fromkeys([*MANIFESTS, "node_modules/bad/package.json"], content))
    package(root / "node_modules/good", "good")
    assert "good 1.0.0" in summary(find_libraries([root]))
    assert not caplog.records


@posix_only
def test_a_pipe_is_not_waited_for(root):
    os.mkfifo(root / "package.json")
    package(root / "node_modules/a", "a")
    assert summary(find_libraries([root])) == ["a 1.0.0"]


def test_npm_with_scopes_nesting_aliases_and_hoisting(root):
    package(root, "top", devDependencies={"@types/ms": "*"})
    package(root / "packages/app", "app", dependencies={"debug": "*", "old": "npm:ms@1"})
    package(root / "node_modules/@types/ms", "@types/ms")
    package(root / "node_modules/debug", "debug")
    package(root / "node_modules/debug/node_modules/ms", "ms", "2.0.0")
    package(root / "node_modules/ms", "ms", "1.0.0")
    package(root / "node_modules/old", "ms", "1.0.0")
    package(root / "node_modules/.cache/x", "cached")
    expected = ["@types/ms 1.0.0*", "debug 1.0.0*", "ms 1.0.0*", "ms 2.0.0"]
    assert summary(find_libraries([root])) == expected


def test_pnpm_and_its_workspaces(root):
    store, app = root / "node_modules/.pnpm", root / "packages/app"
    debug = package(store / "debug@4/node_modules/debug", "debug")
    link(debug.with_name("ms"), package(store / "ms@2/node_modules/ms", "ms"))
    link(store / "ms@2/node_modules/debug", debug)
    package(store / "stale@1/node_modules/stale", "stale")
    package(app, "app", dependencies={"debug": "*", "shared": "workspace:*"})
    write(root, {".git/HEAD": "", "packages/app/node_modules/.modules.yaml": ""})
    link(app / "node_modules/debug", os.path.relpath(debug, app / "node_modules"))
    link(app / "node_modules/shared", package(root / "packages/shared", "shared"))
    found = find_libraries([root])
    assert (summary(found), found[0].place) == (["debug 1.0.0*", "ms 1.0.0"], debug)
    # Opened alone, one of them has the other as a library.
    assert [each.name for each in find_libraries([app]) if each.is_editable] == ["shared"]


def test_go_modules_with_replacements(root, home, monkeypatch):
    cached = (
        "x.io/!burnt!sushi/toml@v1.3.0",
        "x.io/b@v1.0.0",
        "x.io/b@v2.0.0",
        "x.io/fork@v0.2.0",
        "x.io/inner@v1.0.0",
    )
    write(home, {f"cache/{each}/a.go": "" for each in cached})
    write(home, {".config/go/env": f"GOMODCACHE={home / 'cache'}", "near/a.go": ""})
    write(home, {"sdk/VERSION": "go1.22.3\ntime x", "share/src/fmt/print.go": "", "sdk/bin/go": ""})
    link(home / "sdk/src", "../share/src")
    monkeypatch.setenv("PATH", str(home / "sdk/bin"))
    module = """
        module x.io/app
        go 1.21
        require "x.io/BurntSushi/toml" v1.3.0
        require ( // several
            x.io/b v1.0.0 // indirect
            // x.io/gone v1.0.0
            x.io/c v1.0.0
            x.io/near v0.0.0
            x.io/inner v1.0.0
            x.io/absent v1.0.0
        )
        replace x.io/c v1.0.0 => x.io/fork v0.2.0 // for now
        replace x.io/near => ../home/near
    """
    write(
        root,
        {"go.mod": module, "go.work": "use (\n.\n./inner\n)", "inner/go.mod": "module x.io/inner"},
    )
    found = find_libraries([root])
    assert summary(found) == [
        "x.io/BurntSushi/toml v1.3.0*",
        "x.io/fork v0.2.0*",
        "x.io/near*",
        "std 1.22.3*",
        "x.io/b v1.0.0",
    ]
    assert found[3].place == home / "share/src"
    write(home, {"cache/golang.org/toolchain@v0.0.1-go1.23.0.linux-amd64/VERSION": "go1.23.0"})
    write(root, {"go.work": "go 1.23"})
    assert "std 1.23.0*" in summary(find_libraries([root]))


def test_go_vendors_one_module_inside_another(root):
    listed = "# x.io/a v1.0.0\n## explicit\nx.io/a\nx.io/a/util\n# x.io/a/sub v2.0.0\nx.io/a/sub\n"
    write(
        root,
        {
            "go.mod": "go 1.21\nrequire x.io/a v1.0.0\nrequire x.io/a/sub v2.0.0",
            "vendor/modules.txt": listed,
        },
    )
    write(root / "vendor/x.io/a", {"a.go": "", "util/u.go": "", "sub/s.go": ""})
    assert [list(list_files(each)) for each in find_libraries([root])[:2]] == [
        ["a.go", "util/u.go"],
        ["s.go"],
    ]


def test_an_old_go_module_has_its_indirect_ones_in_go_sum(root, home):
    write(
        root, {"go.mod": "go 1.13", "go.sum": "x.io/a v1.0.0 h1:a=\nx.io/a v1.1.0/go.mod h1:b=\n"}
    )
    write(home / "go/pkg/mod/x.io", {"a@v1.0.0/a.go": "", "a@v1.1.0/a.go": ""})
    assert summary(find_libraries([root]))[-1] == "x.io/a v1.0.0"


def test_cargo(root, home):
    def entry(
        name, version, rest='source = "registry+https://example.com/index"\nchecksum = "0"\n'
    ):
        return f'[[package]]\nname = "{name}"\nversion = "{version}"\n{rest}\n'

    lock = entry("app", "0.1.0", 'dependencies = [\n "forked",\n "rand 0.8.5",\n]\n')
    lock += entry("forked", "1.0.0", 'source = "git+https://example.com/f#0123456789abcdef"\n')
    lock += entry("rand", "0.7.3") + entry("rand", "0.8.5") + entry("absent", "1.0.0")
    manifest = '[dependencies]\nnear = { path = "../home/near" }'
    write(root, {"Cargo.toml": manifest, "Cargo.lock": lock.replace("\n", "\r\n").encode()})
    write(
        home / ".cargo/registry/src/index-1",
        {f"rand-{each}/src/lib.rs": "" for each in ("0.7.3", "0.8.5", "0.9.0")},
    )
    write(
        home / ".cargo/git/checkouts/f-1/0123456",
        {"Cargo.toml": "[workspace]", "crates/f/Cargo.toml": '[package]\nname = "forked"'},
    )
    write(
        home,
        {"near/Cargo.toml": "", ".rustup/settings.toml": 'default_toolchain = "stable-x86_64"'},
    )
    release = '[pkg.rustc]\nversion = "1.80.1 (3f5fd8dd4 2024-08-06)"'
    write(
        home / ".rustup/toolchains/stable-x86_64/lib/rustlib",
        {"multirust-channel-manifest.toml": release, "src/rust/library/std/src/fs.rs": ""},
    )
    found = find_libraries([root])
    assert summary(found) == [
        "forked 1.0.0+0123456*",
        "near*",
        "rand 0.8.5*",
        "std 1.80.1*",
        "rand 0.7.3",
    ]
    assert (found[0].place.name, list(list_files(found[3]))) == ("f", ["std/src/fs.rs"])


@pytest.mark.parametrize("wrap", [list, lambda packages: {"packages": packages}])
def test_composer(root, wrap):
    packages = [
        {"name": "acme/log", "version": "v3.1.0"},
        {
            "name": "acme/edge",
            "version": "dev-main",
            "source": {"reference": "0123456789"},
            "install-path": "../../plugins/edge",
        },
        {"name": "acme/meta", "version": "1.0", "install-path": None},
        {"name": "acme/everything", "version": "1.0", "install-path": "../../.."},
    ]
    manifest = {"require": {"php": "^8", "Acme/Log": "^3"}, "config": {"vendor-dir": "libs"}}
    write(
        root,
        {
            "composer.json": json.dumps(manifest),
            "libs/composer/installed.json": json.dumps(wrap(packages)),
        },
    )
    write(root, {"libs/acme/log/Log.php": "", "plugins/edge/Edge.php": ""})
    assert summary(find_libraries([root])) == ["acme/log v3.1.0*", "acme/edge dev-main+0123456"]


def test_gems(root, home):
    lock = """
        GIT
          remote: https://example.com/rails.git
          revision: 0123456789abcdef0123
          specs:
            activejob (8.0.0)

        PATH
          remote: .
          specs:
            app (1.0)

        GEM
          remote: https://example.com/
          specs:
            nokogiri (1.16.0-arm64-darwin)
            nokogiri (1.16.0-x86_64-linux)
              racc (~> 1.4)
            racc (1.7.3)

        DEPENDENCIES
          activejob!
          app!
          nokogiri (~> 1.16)
    """
    write(
        root,
        {
            "Gemfile": "",
            "Gemfile.lock": lock,
            ".ruby-version": "3.3.1",
            ".bundle/config": 'BUNDLE_PATH: "own"',
        },
    )
    write(
        root / "own/ruby/3.3.0",
        {
            "gems/nokogiri-1.16.0-x86_64-linux/lib/a.rb": "",
            "bundler/gems/rails-0123456789ab/activejob/activejob.gemspec": "",
        },
    )
    config = 'CONFIG["MAJOR"] = "3"\nCONFIG["MINOR"] = "3"\nCONFIG["TEENY"] = "1"\n'
    ruby = home / ".rbenv/versions/3.3.1/lib/ruby"
    write(ruby, {"3.3.0/English.rb": "", "3.3.0/x86_64-linux/rbconfig.rb": config})
    write(ruby / "gems/3.3.0/gems", {"racc-1.7.3/lib/a.rb": "", "racc-99.0.0/lib/a.rb": ""})
    found = find_libraries([root])
    assert summary(found) == [
        "activejob 8.0.0+0123456*",
        "nokogiri 1.16.0*",
        "ruby 3.3.1*",
        "racc 1.7.3",
    ]
    assert found[0].place.name == "activejob"
    write(root, {"Gemfile": "gem 'racc'", "Gemfile.lock": ""})
    assert summary(find_libraries([root])) == ["racc 99.0.0*", "ruby 3.3.1*"]
