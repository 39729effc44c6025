"""Libraries on disk, as their package managers leave them."""

import json
import os
import zipfile

from support.files import write
from support.systems import WINDOWS, set_home

_SETTINGS = tuple(
    "VIRTUAL_ENV CONDA_ PYENV_ POETRY_ WORKON_ UV_ PYTHONUSERBASE GO CARGO_ RUSTUP_ COMPOSER_ GEM_"
    " BUNDLE_ RBENV_ JAVA_ JENV_ MAVEN_ GRADLE_ ASDF_ MISE_ XDG_ APPDATA".split()
)


def bare_home(monkeypatch, tmp_path):
    """An empty home, and no variable that leads to this machine's own tools."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    set_home(monkeypatch, home)
    for name in [name for name in os.environ if name.startswith(_SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", "")
    return home


def python(prefix, version="3.12.4"):
    """Returns its `site-packages`."""
    name = "python" + version.rpartition(".")[0]
    header = f'#define PY_VERSION              "{version}"\n'
    files = {f"lib/{name}/os.py": "def getcwd(): ...\n", f"include/{name}/patchlevel.h": header}
    write(prefix, files | {"bin/python3": "", f"lib/{name}/site-packages/README.txt": ""})
    return prefix / f"lib/{name}/site-packages"


def environment(prefix, base=None, settings=""):
    """A virtual environment of the Python at `base`. Returns its `site-packages`."""
    home = (base or prefix / "gone") / "bin"
    write(prefix, {"pyvenv.cfg": f"home = {home}\nversion = 3.12.1\n{settings}"})
    site = prefix / ("Lib/site-packages" if WINDOWS else "lib/python3.12/site-packages")
    site.mkdir(parents=True)
    return site


def distribution(site, name, version, files=None, editable=None):
    stem = name.replace("-", "_").lower()
    info = f"{stem}-{version}.dist-info"
    files = {f"{stem}/__init__.py": ""} if files is None else dict(files)
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    if editable:
        origin = {"url": editable.as_uri(), "dir_info": {"editable": True}}
        files[f"{info}/direct_url.json"] = json.dumps(origin)
    record = "".join(f"{path},,\r\n" for path in ("../../../bin/tool", *files))
    write(site, files | {f"{info}/RECORD": record.encode()})


def package(folder, name, version="1.0.0", files=None, **fields):
    """One of npm's."""
    manifest = json.dumps({"name": name, "version": version, **fields})
    write(folder, {"package.json": manifest, **(files or {"index.js": ""})})
    return folder


def archive(file, members, compression=zipfile.ZIP_DEFLATED):
    file.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w", compression) as opened:
        for name, content in members.items():
            opened.writestr(name, content)
    return file


def pom(name, version="", body=""):
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{coordinates(name, version)}{body}</project>'


def coordinates(name, version=""):
    group, artifact = name.split(":")
    stated = f"<version>{version}</version>" if version else ""
    return f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>{stated}"


def needs(*dependencies):
    """Each is a name, a version and any more XML."""
    each = (
        f"<dependency>{coordinates(*it[:2])}{''.join(it[2:])}</dependency>" for it in dependencies
    )
    return f"<dependencies>{''.join(each)}</dependencies>"


def artifact(home, name, version, body="", by="maven"):
    """Its POM and its source jar."""
    group, stem = name.split(":")
    poms = jars = home / ".m2/repository" / group.replace(".", "/") / stem / version
    if by == "gradle":
        folder = home / ".gradle/caches/modules-2/files-2.1" / group / stem / version
        poms, jars = folder / "1f0c", folder / "9ab2"
    write(poms, {f"{stem}-{version}.pom": pom(name, version, body)})
    return archive(jars / f"{stem}-{version}-sources.jar", {"a/A.java": "class A {}"})


def summary(libraries, *ecosystems):
    """Their labels in order, with a star after each direct one."""
    chosen = (each for each in libraries if not ecosystems or each.ecosystem in ecosystems)
    return [each.label + "*" * each.is_direct for each in chosen]
