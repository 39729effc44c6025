"""Build the wheel, the sdist, and an archive and a .vsix for each platform, into dist/."""

import hashlib
import shutil
import tarfile
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packager import bundle
from packager.bootstrap import findfn_wheel, uv
from packager.files import CHECKOUT, run, say
from packager.targets import TARGETS, BuildError, Target, host

_DIST = CHECKOUT / "dist"
_CLIENT = CHECKOUT / "vscode-client"
_PRODUCTS = ["wheel", "sdist", "archive", "vsix"]
_LARGEST_VSIX = 200_000_000


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--platform",
        action="append",
        choices=[*TARGETS, "host"],
        help="only for this one; may be repeated",
    )
    add(
        "--only",
        action="append",
        choices=[*_PRODUCTS, "folder"],
        help="only this; may be repeated. A folder is an archive's content.",
    )
    args = parser.parse_args()
    products = set(args.only or _PRODUCTS)
    if "vsix" in products:
        _prepare_client()
    _DIST.mkdir(exist_ok=True)
    # Each product is finished out of sight, so dist/ never holds half of one.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=_DIST) as temporary:
        scratch = Path(temporary)
        wheel = findfn_wheel(scratch)
        if "sdist" in products:
            uv("build", "--sdist", "--out-dir", scratch, CHECKOUT)
            _publish(next(scratch.glob("*.tar.gz")))
        if products & {"archive", "vsix", "folder"}:
            for name in args.platform or TARGETS:
                _build(host() if name == "host" else TARGETS[name], wheel, products)
        if "wheel" in products:
            _publish(wheel)
    if not args.only and not args.platform:
        _write_checksums(_version(wheel))


def _build(target: Target, wheel: Path, products: set[str]) -> None:
    stage, name = wheel.parent / target.name, f"findfn-{_version(wheel)}-{target.name}"
    folder = stage / "findfn"
    bundle.build(target, wheel, folder)
    if "archive" in products:
        _publish(_zip(folder, name) if target.is_windows else _tar(folder, name))
    if "folder" in products:
        _publish(shutil.copytree(folder, stage / target.name))
    if "vsix" in products:
        vsix = stage / f"{name}.vsix"
        run("node", _CLIENT / "scripts" / "package.mjs", target.name, _version(wheel), folder, vsix)
        if vsix.stat().st_size > _LARGEST_VSIX:
            raise BuildError(f"{vsix.name} is over {_LARGEST_VSIX:,} bytes")
        _publish(vsix)
    shutil.rmtree(stage)


def _prepare_client() -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("a .vsix needs Node.js 20 or newer, and npm is not on PATH")
    if not (_CLIENT / "node_modules").exists():
        run(npm, "ci", "--no-audit", "--no-fund", cwd=_CLIENT)


def _version(wheel: Path) -> str:
    return wheel.name.split("-")[1]


def _tar(folder: Path, name: str) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    path = folder.with_name(f"{name}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(folder, folder.name, filter=anonymous)
    return path


def _zip(folder: Path, name: str) -> Path:
    path = folder.with_name(f"{name}.zip")
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder.parent))
    return path


def _publish(product: Path) -> None:
    if product.is_dir():
        shutil.rmtree(_DIST / product.name, ignore_errors=True)
    say(f"Wrote {product.replace(_DIST / product.name).relative_to(CHECKOUT)}")


def _write_checksums(version: str) -> None:
    lines = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        for path in sorted(_DIST.glob(f"findfn-{version}[-.]*"))
    ]
    (_DIST / "SHA256SUMS").write_text("".join(lines), newline="\n")
