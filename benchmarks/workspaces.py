"""Download and unpack the pinned projects that the queries are about."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

HOME = Path(os.environ.get("BENCH_HOME", Path(tempfile.gettempdir()) / "findfn-bench"))


def unpack(source_file: Path) -> Path:
    """Return the folder of the project that a `NAME.source.json` pins."""
    source = json.loads(source_file.read_text())
    root = HOME / source["name"]
    if root.exists():
        return root
    HOME.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        archive = Path(scratch, source["archive"])
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        commands = {
            "npm": ["npm", "pack", "--silent", f"{source['package']}@{source['version']}"],
            "pypi": [*pip, f"{source['package']}=={source['version']}"],
        }
        if command := commands.get(source["registry"]):
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        else:
            archive.write_bytes(_from_debian(source["package"], source["archive"]))
        if hashlib.sha256(archive.read_bytes()).hexdigest() != source["sha256"]:
            raise SystemExit(f"{source['archive']}: wrong checksum")
        tree = Path(scratch, "tree")
        tree.mkdir()
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, tree, "zip")
        else:
            subprocess.run(["tar", "xf", archive, "-C", tree, "--strip-components=1"], check=True)
        tree.rename(root)
    return root


def _from_debian(package: str, archive: str) -> bytes:
    """Read an upstream tarball from the Debian mirror that apt is set up with."""
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = {
        uri for uri in subprocess.check_output(listing, text=True).split() if "/debian" in uri
    }
    prefix = package[:4] if package.startswith("lib") else package[0]
    for mirror in sorted(mirrors, key=lambda uri: "security" in uri):
        pool = "pool/updates/main" if "security" in mirror else "pool/main"
        try:
            with urllib.request.urlopen(
                f"{mirror}{pool}/{prefix}/{package}/{archive}", timeout=180
            ) as reply:
                return bytes(reply.read())
        except urllib.error.HTTPError:
            continue
    raise SystemExit(f"{archive}: not on the Debian mirror")


def linux() -> Path:
    """Debian's `linux-source-6.1`. The mirrors keep only its newest revision, so it is not pinned."""
    package = "linux-source-6.1"
    root = HOME / package
    if not root.exists():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as scratch:
            subprocess.run(["apt-get", "download", package], cwd=scratch, check=True)
            (deb,) = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg-deb", "-x", deb, "."], cwd=scratch, check=True)
            subprocess.run(["tar", "xf", f"usr/src/{package}.tar.xz"], cwd=scratch, check=True)
            Path(scratch, package).rename(root)
    return root
