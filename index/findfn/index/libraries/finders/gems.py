"""The gems of `Gemfile.lock`, and Ruby's standard library."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from findfn.index.libraries.finders.disk import (
    first,
    folder_from,
    home,
    matches,
    names_in,
    newest_first,
    on_path,
    read_text,
    real,
    real_below,
    variable,
)
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

_SPEC = re.compile(r"^ {4}([\w.-]+) \(([\w.]+)(-[\w.-]+)?\)", re.MULTILINE)
_DECLARED = re.compile(r"""(?:^[ \t]*gem|\.add_\w*dependency)[ (]+["']([\w.-]+)""", re.MULTILINE)
_OF_A_RUBY = (
    "lib/ruby/gems/*",
    "lib64/ruby/gems/*",
    "share/gems",
    "local/share/gems",
    "share/rubygems-integration/*",
)
_OF_A_USER = (
    ".gem/ruby/*",
    ".rvm/gems/*",
    ".rbenv/versions/*/lib/ruby/gems/*",
    ".asdf/installs/ruby/*/lib/ruby/gems/*",
    ".rubies/*/lib/ruby/gems/*",
)
_OF_THE_SYSTEM = (
    "var/lib/gems/*",
    "usr/local/bundle",
    "Library/Ruby/Gems/*",
    "opt/homebrew/lib/ruby/gems/*",
    "usr/local/lib/ruby/gems/*",
)


def find(project: Project) -> Iterator[Library]:
    folders = project.holding("Gemfile", "gems.rb", "Gemfile.lock")
    if not (folders or project.is_loose(".rb")):
        return
    rubies = [
        *project.pinned("ruby", "rbenv"),
        *(real(each).parent.parent for each in on_path("ruby")),
    ]
    shared = [
        *variable("GEM_HOME"),
        *variable("GEM_PATH"),
        *(store for ruby in rubies for store in matches(ruby, *_OF_A_RUBY)),
        *matches(folder_from("XDG_DATA_HOME", ".local/share"), "gem/ruby/*"),
        *matches(home(), *_OF_A_USER),
        *matches(home().anchor, *_OF_THE_SYSTEM),
    ]
    for folder in folders:
        yield from _bundle(folder, [*_own_stores(folder), *shared])
    for ruby in rubies:
        for landmark in matches(ruby, "lib/ruby/[0-9]*/English.rb", "share/ruby/English.rb")[:1]:
            configs = chain(
                matches(landmark.parent, "*/rbconfig.rb"),
                matches(
                    ruby, f"lib/*/ruby/{landmark.parent.name}/rbconfig.rb", "lib64/ruby/rbconfig.rb"
                ),
            )
            config = "".join(map(read_text, configs))
            version = ".".join(re.findall(r'"(?:MAJOR|MINOR|TEENY)"\] = "(\d+)', config)[:3])
            yield Library("gem", "ruby", version, real(landmark.parent), True)
            return


def _own_stores(folder: Path) -> list[Path]:
    local, users = (
        first(r"""^BUNDLE_PATH: *["']?([^"'\n]+)""", read_text(each / ".bundle/config"))
        for each in (folder, home())
    )
    path = local or os.getenv("BUNDLE_PATH") or users or "vendor/bundle"
    return matches(folder / os.path.expanduser(path), "*ruby/*") + matches(
        folder, ".bundle/*ruby/*"
    )


def _bundle(folder: Path, stores: list[Path]) -> Iterator[Library]:
    # By the name of its folder. The first store wins.
    installed = {
        name: gems
        for gems in (real(store / "gems") for store in reversed(stores))
        for name in names_in(gems)
    }
    lock = read_text(folder / "Gemfile.lock") or read_text(folder / "gems.locked")
    manifests = "\n".join(map(read_text, matches(folder, "Gemfile", "gems.rb", "*.gemspec")))
    direct = {
        *_DECLARED.findall(manifests),
        *re.findall(r"^  ([\w.-]+)(?=[ !\n]|$)", lock, re.MULTILINE),
    }
    if not lock:
        for name in direct:
            for each in newest_first(filter(re.compile(rf"{re.escape(name)}-\d").match, installed))[
                :1
            ]:
                version = each[len(name) + 1 :].partition("-")[0]
                yield Library("gem", name, version, real_below(installed[each], each), True)
    for section in lock.split("\n\n"):
        remote, commit = (
            first(r"^  remote: (.*)", section),
            first(r"^  revision: (\w{12})", section),
        )
        is_editable = section.startswith("PATH")
        for name, version, platform in _SPEC.findall(section):
            each = f"{name}-{version}{platform}"
            if is_editable:
                places = [_gem_in(folder / remote, name)]
            elif commit:
                places = [
                    _gem_in(checkout, name)
                    for store in stores
                    for checkout in matches(store, f"bundler/gems/*-{commit}")
                ]
                version += f"+{commit[:7]}"
            else:
                places = [real_below(installed[each], each)] if each in installed else []
            for place in filter(os.path.isdir, places[:1]):
                yield Library("gem", name, version, place, name in direct, is_editable=is_editable)


def _gem_in(repository: Path, name: str) -> Path:
    """One repository may hold several, as that of Rails does."""
    specs = matches(repository, f"{name}.gemspec", f"*/{name}.gemspec", f"*/*/{name}.gemspec")
    return real(specs[0].parent if specs else repository)
