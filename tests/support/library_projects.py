"""Projects with libraries, for the editors' tests. Usage: library_projects.py FOLDER HOME"""

import json
import shutil
import sys
import zipfile
from importlib.metadata import distribution
from pathlib import Path

POM = """<project><groupId>org.shop</groupId><artifactId>shop</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.torn</groupId><artifactId>torn</artifactId><version>2.0</version>
</dependency></dependencies></project>"""

SHUFFLE = """package java.util;

public class Collections {
    /** Shuffle a list into a random order. */
    public static void shuffle(List<?> list, Random random) {
        for (int i = list.size(); i > 1; i--) swap(list, i - 1, random.nextInt(i));
    }
}
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def python_project(folder):
    """The real requests and urllib3. Its Python is gone, so it has no standard library to index."""
    write(
        folder,
        {
            "pyproject.toml": '[project]\nname = "app"\ndependencies = ["requests"]\n',
            "app.py": 'def greet(name):\n    """Say hello."""\n    print("hello", name)\n',
            ".venv/pyvenv.cfg": f"home = {folder}/gone/bin\nversion = 3.11.9\n",
        },
    )
    site = folder / ".venv/lib/python3.11/site-packages"
    versions = {}
    for name in ("requests", "urllib3"):
        installed = distribution(name)
        versions[name] = installed.version
        for part in (name, f"{name}-{installed.version}.dist-info"):
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(installed.locate_file(part), site / part, ignore=ignore)
    return versions


def mixed_project(folder, home):
    """An npm package, a Go module, the JDK's archive, and a source jar that is not one."""
    write(
        folder,
        {
            "package.json": '{"dependencies": {"pad": "^1.3.0"}}',
            "index.js": "export function startShop(port) { return listen(port); }\n",
            # A version may hold any markup.
            "node_modules/pad/package.json": '{"name": "pad", "version": "1.3.0-$(zap)"}',
            "node_modules/pad/index.js": "/** Pad a string on the left. */\n"
            "export function padLeft(text, width) { return text.padStart(width); }\n",
            "go.mod": "module example.com/shop\n\ngo 1.22\n\nrequire example.com/uuid v1.6.0\n",
            "pom.xml": POM,
        },
    )
    write(
        home,
        {
            "go/pkg/mod/example.com/uuid@v1.6.0/go.mod": "module example.com/uuid\n",
            "go/pkg/mod/example.com/uuid@v1.6.0/uuid.go": "package uuid\n\n"
            "// NewRandom generates a unique identifier.\n"
            "func NewRandom() UUID { return fromReader(rander) }\n",
            ".config/go/env": f"GOROOT={home}/goroot\n",
            "goroot/VERSION": "go1.22.1\n",
            "goroot/src/fmt/print.go": "package fmt\n\nfunc Println(a ...any) { write(a) }\n",
            ".jdks/21/release": 'JAVA_VERSION="21.0.2"\n',
            ".m2/repository/org/torn/torn/2.0/torn-2.0-sources.jar": "half a download",
        },
    )
    (home / ".jdks/21/lib").mkdir()
    with zipfile.ZipFile(home / ".jdks/21/lib/src.zip", "w") as archive:
        archive.writestr("java.base/java/util/Collections.java", SHUFFLE)


if __name__ == "__main__":
    folder, home = map(Path, sys.argv[1:])
    mixed_project(folder / "mixed", home)
    print(json.dumps(python_project(folder / "python")))
