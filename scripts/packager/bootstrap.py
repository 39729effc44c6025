"""From any Python since 3.8, even one without pip or venv, to the packager with its tools."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn
from zipfile import ZipFile

from packager.files import CHECKOUT, PACKAGER_LOCK, TOOLS, once, pins, run
from packager.targets import BuildError, host


def uv_command() -> list[str]:
    target = host()
    pin, name = pins("uv")[target.name], "uv.exe" if target.is_windows else "uv"

    def unpack(draft: Path, scratch: Path) -> None:
        with ZipFile(pin.download(scratch)) as wheel:
            (member,) = (each for each in wheel.namelist() if each.endswith(f"/scripts/{name}"))
            (draft / name).write_bytes(wheel.read(member))
        (draft / name).chmod(0o755)

    return [str(once(TOOLS / f"uv-{pin.sha256[:8]}", unpack) / name), "--system-certs"]


def uv(*arguments: str | Path, cwd: Path | None = None, **env: str) -> str:
    return run(*uv_command(), *arguments, cwd=cwd, **env)


def findfn_wheel(folder: Path) -> Path:
    uv("build", "--python", sys.executable, "--wheel", "--out-dir", folder, CHECKOUT)
    return next(folder.glob("findfn-*.whl"))


def start(command: str) -> NoReturn:
    # These are meant for the user's Python, and would break any other.
    for name in ("PYTHONHOME", "PYTHONPATH"):
        os.environ.pop(name, None)
    try:
        # Given a range, uv looks for such a Python, and else downloads one.
        python = sys.executable if sys.version_info >= (3, 11) else ">=3.11,<3.15"
        tools = ["--isolated", "--no-project", "--with-requirements", str(PACKAGER_LOCK)]
        launch = [*uv_command(), "run", "-q", "--python", python, *tools]
        program = ["python", "-m", "packager", command, *sys.argv[1:]]
        sys.exit(subprocess.call([*launch, *program], cwd=CHECKOUT / "scripts"))
    except (BuildError, OSError) as error:
        sys.exit(f"scripts/{command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
