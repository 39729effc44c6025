"""The crates of `Cargo.lock`, and Rust's standard library where rust-src is installed."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from findfn.index.libraries.finders.disk import (
    first,
    folder_from,
    matches,
    on_path,
    read_settings,
    read_text,
    read_toml,
    real,
    real_below,
    table_at,
    text_at,
)
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

# Cargo writes this file, always alike, and a TOML parser would take ten times as long.
_PACKAGE = re.compile(
    r'^name = "([\w-]+)"\nversion = "([\w.+-]+)"\n(?:source = "(.*)"\n)?(?:checksum = .*\n)?'
    r"(?:dependencies = \[([^]]*))?",
    re.MULTILINE,
)


def find(project: Project) -> Iterator[Library]:
    if not (project.holding("Cargo.toml") or project.is_loose(".rs")):
        return
    cargo = folder_from("CARGO_HOME", ".cargo")
    registries = [real(each) for each in matches(cargo, "registry/src/*")]
    for folder in project.holding("Cargo.lock"):
        packages = _PACKAGE.findall(read_text(folder / "Cargo.lock"))
        # The project's own crates have no source. They give a version only if there are several.
        direct = {
            each
            for *_, source, needs in packages
            if not source
            for each in re.findall(r'"([\w-]+(?: [^ "]+)?)', needs)
        }
        stores = [*registries, real(folder / "vendor")]
        for name, version, source, _ in packages:
            is_direct = name in direct or f"{name} {version}" in direct
            if source.startswith("git+"):
                commit = first(r"#(\w{7})", source)
                places, version = _checked_out(cargo, name, commit), f"{version}+{commit}"
            else:
                places = (real_below(store, f"{name}-{version}") for store in stores)
            if source and (
                place := next(
                    filter(os.path.isdir, chain(places, _vendored(stores[-1], name))), None
                )
            ):
                yield Library("cargo", name, version, place, is_direct)
    for folder in project.holding("Cargo.toml"):
        yield from _working_copies(folder)
    yield from _standard_library(project)


def _checked_out(cargo: Path, name: str, commit: str) -> Iterator[Path]:
    for checkout in matches(cargo, f"git/checkouts/*/{commit}*") if commit else ():
        for manifest in matches(checkout, "Cargo.toml", "*/Cargo.toml", "*/*/Cargo.toml"):
            if (
                first(
                    r"""^\[package\]\n(?:(?!\[).*\n)*?name *= *["']([\w-]+)""", read_text(manifest)
                )
                == name
            ):
                yield real(manifest.parent)


def _vendored(vendor: Path, name: str) -> Iterator[Path]:
    """`cargo vendor` gives the newest version of a crate its bare name."""
    if os.path.exists(vendor / name / ".cargo-checksum.json"):
        yield real_below(vendor, name)


def _working_copies(folder: Path) -> Iterator[Library]:
    if not re.search(r"""\bpath *= *["'](?:\.\.|/|\w:)""", read_text(folder / "Cargo.toml")):
        return
    manifest = read_toml(folder / "Cargo.toml")
    for keys in (
        ["dependencies"],
        ["dev-dependencies"],
        ["workspace", "dependencies"],
        ["patch", "crates-io"],
    ):
        for name, details in table_at(manifest, *keys).items():
            if (path := text_at(details, "path")) and os.path.isfile(folder / path / "Cargo.toml"):
                yield Library("cargo", name, "", real(folder / path), True, is_editable=True)


def _standard_library(project: Project) -> Iterator[Library]:
    rustup = folder_from("RUSTUP_HOME", ".rustup")
    files = (
        folder / name
        for folder in project.holding("rust-toolchain", "rust-toolchain.toml")
        for name in ("rust-toolchain", "rust-toolchain.toml")
    )
    channels = [
        os.getenv("RUSTUP_TOOLCHAIN"),
        *(
            first(r"""^(?:channel *= *["'])?([\w.-]+)(?:["']|$)""", read_text(file))
            for file in files
        ),
        read_settings(rustup / "settings.toml").get("default_toolchain"),
    ]
    patterns = [
        f"toolchains/{channel}{host}" for channel in channels if channel for host in ("", "-[a-z]*")
    ]
    for prefix in chain(
        matches(rustup, *patterns), (real(program).parent.parent for program in on_path("rustc"))
    ):
        if os.path.isdir(place := prefix / "lib/rustlib/src/rust/library"):
            release = read_text(prefix / "lib/rustlib/multirust-channel-manifest.toml").partition(
                "[pkg.rustc]\n"
            )[2]
            version = first(r'^version = "([^ "]+)', release[:200]) or first(
                r"(\d+\.\d+\.\d+)[^/\\]*.library$", str(real(place))
            )
            yield Library(
                "cargo", "std", version, real(place), True, ("alloc/src", "core/src", "std/src")
            )
            return
