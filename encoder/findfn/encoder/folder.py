"""A model folder: its files, and the config that vouches for them."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from findfn.base.checksums import sha256_of, xxh3_of
from findfn.base.errors import FindfnError

BUNDLED = Path(__file__).parent / "model"
BUNDLED_RERANKERS = [
    BUNDLED.with_name(name) for name in ("reranker_model", "second_reranker_model")
]
BUNDLED_MATCHER = Path(__file__).parent / "matcher_model"
FORMAT = 1
CONFIG = "config.json"
VOCABULARY = "vocabulary.txt"
COMMON_WORDS = "common_words.txt"
TABLE = "table.npy"
CODE_GRAPH = "code.onnx"
QUERY_GRAPH = "query.onnx"
TEXT_GRAPH = "text.onnx"
CARD = "README.md"


class ModelError(FindfnError):
    def __init__(self, folder: Path, problem: object) -> None:
        super().__init__(folder, str(problem))

    def __str__(self) -> str:
        return "cannot load the model in {}: {}".format(*self.args)


class ModelFolder:
    def __init__(self, path: Path = BUNDLED) -> None:
        self.path = path
        with self._reading(CONFIG) as file:
            config_bytes = file.read_bytes()
        self.fingerprint = hashlib.sha256(config_bytes).hexdigest()
        try:
            config = json.loads(config_bytes)
            if config["format"] != FORMAT:
                raise ModelError(path, f"format {config['format']} needs a newer findfn")
            self.architecture = str(config["architecture"])
            self.dimension = int(config["dimension"])
            self._checksums = dict(config["sha256"])
            self._quick_checksums = dict(config.get("xxh3", ()))
        except (ValueError, KeyError, TypeError):
            raise ModelError(path, f"{CONFIG} is damaged") from None

    def has(self, name: str) -> bool:
        return name in self._checksums

    def read(self, name: str) -> bytes:
        return self.checked(name).read_bytes()

    def checked(self, name: str) -> Path:
        """The path of a file that matches its checksum."""
        with self._reading(name) as file:
            sha256 = self._checksums.get(name)
            xxh3 = self._quick_checksums.get(str(sha256))
            if xxh3_of(file) != xxh3 if xxh3 else sha256_of(file) != sha256:
                raise ModelError(self.path, f"{name} is damaged")
        return file

    def verify(self) -> None:
        for name in self._checksums:
            self.checked(name)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.path / name
        except OSError as error:
            raise ModelError(self.path, f"{name}: {error.strerror}") from None


def optimised_name(graph: str) -> str:
    """Of the copy that onnxruntime has optimised already, which a folder need not have."""
    return graph.replace(".onnx", ".optimised.onnx")


def aspect_graph(aspect: str) -> str:
    return f"code-{aspect}.onnx"


def require_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise FindfnError(f"{folder} is not empty; export to a new folder")


def write_config(folder: Path, architecture: str, dimension: int) -> None:
    """Seal a folder whose other files are written."""
    checksums = {
        path.name: sha256_of(path)
        for path in sorted(folder.iterdir())
        if path.name not in (CARD, CONFIG)
    }
    config = {
        "format": FORMAT,
        "architecture": architecture,
        "dimension": dimension,
        "sha256": checksums,
        "xxh3": {sha256: xxh3_of(folder / name) for name, sha256 in checksums.items()},
    }
    (folder / CONFIG).write_text(json.dumps(config, indent=2) + "\n", "utf-8")
