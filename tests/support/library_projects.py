"""Projects with libraries, for the editors' tests.

In `tests`: python -m support.library_projects FOLDER HOME
"""

import json
import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

from support.files import write
from support.installed import archive, environment, needs, package, pom

PAD = """/** Pad a string on the left. */
export function padLeft(text, width) { return text.padStart(width); }
"""
SHUFFLE = """package java.util;

public class Collections {
    /** Shuffle a list into a random order. */
    public static void shuffle(List<?> list, Random random) {
        for (int i = list.size(); i > 1; i--) swap(list, i - 1, random.nextInt(i));
    }
}
"""


def python_project(folder):
    """The real requests and urllib3. Its Python is gone, so it has no standard library to index."""
    write(
        folder,
        {
            "pyproject.toml": '[project]\nname = "app"\ndependencies = ["requests"]\n',
            "app.py": 'def greet(name):\n    """Say hello."""\n    print("hello", name)\n',
        },
    )
    site = environment(folder / ".venv")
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
            "go.mod": "module example.com/shop\n\ngo 1.22\n\nrequire example.com/uuid v1.6.0\n",
            "pom.xml": pom("org.shop:shop", "1", needs(("org.torn:torn", "2.0"))),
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
    archive(home / ".jdks/21/lib/src.zip", {"java.base/java/util/Collections.java": SHUFFLE})
    # A version may hold any markup.
    package(folder / "node_modules/pad", "pad", "1.3.0-$(zap)", {"index.js": PAD})


if __name__ == "__main__":
    folder, home = map(Path, sys.argv[1:])
    mixed_project(folder / "mixed", home)
    print(json.dumps(python_project(folder / "python")))
