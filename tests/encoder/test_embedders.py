"""Every kind of model folder, behind the one interface."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from findfn.encoder.folder import BUNDLED, BUNDLED_RERANKERS, ModelFolder
from findfn.encoder.loading import load_embedder
from support.files import write
from support.index import opened, search
from support.training import QUERY, first_hit, inputs_of

DATA = Path(__file__).parents[1] / "data"
FOLDERS = [BUNDLED, *BUNDLED_RERANKERS, *sorted(DATA.glob("model-format-1-*"))]


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def embedder(request):
    return load_embedder(ModelFolder(request.param))


def test_a_vector_does_not_depend_on_its_batch(embedder):
    source = "def a(): pass\ndef copy_all_files(src):\n    shutil.copy(src.read(), os.getcwd())\ndef _(): 1"
    inputs = inputs_of(embedder, source)
    alone = np.concatenate([embedder.embed_code([each]) for each in inputs])
    np.testing.assert_allclose(embedder.embed_code(inputs), alone, atol=1e-5)
    assert embedder.embed_code([]).shape == (0, *embedder.embed_query("copy files").shape)


def test_the_index_embeds_every_kind_of_unit_as_the_model_does(embedder, root):
    files = {
        "a.py": "LIMIT = 3\n\n\nclass Parcel:\n    def drop_usr(self):\n        usr.drop(self)\n",
        "guide.md": "# Erasing\n\nIt erases one person, for good.\n",
        "site.toml": '[person]\nfolder = "letters"\n',
    }
    write(root, files)
    with opened(root, model=embedder.folder.path) as workspace:
        assert not workspace.status().skipped
        hits = search(workspace, "docs that erase one person", ranker="semantic")
    inputs = [each for path, text in files.items() for each in inputs_of(embedder, text, path)]
    expected = embedder.embed_code(inputs) @ embedder.embed_query("docs that erase one person")
    # The index rounds vectors to eight bits.
    slack = 0.02 * max(1, *abs(expected).tolist())
    assert sorted(hit.score for hit in hits) == pytest.approx(sorted(expected), abs=slack)


def test_a_conn_loads_without_the_parsers():
    program = """
import sys
from findfn.encoder.folder import ModelFolder
from findfn.index.model import Model
Model(ModelFolder()).embed_query("a trial run")
print({"tree_sitter", "findfn.encoder.readers"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_released_conn_still_searches(root):
    assert first_hit(root, QUERY, DATA / "model-format-1") == "drop_img"


@pytest.mark.parametrize(
    ("layout", "scores"),
    [
        ("codenn", [-0.0817, -0.2074]),
        ("nbow", [0.3032, -0.1225]),
        ("graphcodebert", [1.4501, 1.4539]),
    ],
)
def test_a_released_folder_scores_as_it_did_when_it_was_exported(layout, scores):
    embedder = load_embedder(ModelFolder(DATA / f"model-format-1-{layout}"))
    text = "def drop_usr(key):\n    usr.drop(key)\n"
    (code,) = embedder.embed_code(inputs_of(embedder, text))
    queries = ("It erases one person", "It fetches one settings")
    assert [code @ embedder.embed_query(query) for query in queries] == pytest.approx(
        scores, abs=2e-4
    )
