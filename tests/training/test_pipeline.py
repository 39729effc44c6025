"""From folders to a model that searches, at a tiny size."""

import hashlib
import itertools
import json
import tarfile
from pathlib import Path, PurePosixPath

import numpy as np
import pytest
import torch

from findfn.base.errors import FindfnError
from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.reranker import Reranker
from findfn.encoder.tokenizer import CodeInput, pad
from findfn.training.architectures.conn_word_order import swap_sides
from findfn.training.build import build_corpus
from findfn.training.checkpoint import load_checkpoint
from findfn.training.corpus import read_corpus
from findfn.training.pairs import pairs_of_files
from findfn.training.reranker import train_reranker
from support.files import run_findfn, write
from support.training import NOUNS, VERBS

SOURCE = "".join(
    f'def {verb}_{noun}(key):\n    """It {VERBS[verb]} one {NOUNS[noun]}."""\n    {noun}s.{verb}(key)\n'
    for verb, noun in itertools.product(VERBS, NOUNS)
)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    other = 'def load_usr_again(id):\n    """Fetches the person again."""\n    usrs.load(id)\n'
    write(folder, {"mine/a.py": SOURCE, "other/b.py": other + SOURCE})
    options = "--vocabulary 200 --dimension 32 --batch-size 80 --table-epochs 150 --lstm-epochs 5"
    for step in (
        "corpus corpus mine --held-out other",
        f"fit corpus run {options}",
        "export run model",
    ):
        result = run_findfn(folder, "train", *step.split())
        assert result.returncode == 0, result.stderr
    return folder


def test_the_trained_model_finds_code_by_words_it_does_not_hold(work, root):
    write(root, {"a.py": "".join(line for line in SOURCE.splitlines(True) if '"""' not in line)})
    result = run_findfn(
        root, "search", "erases one picture", "--model", work / "model", "--ranker", "semantic"
    )
    assert result.stdout.splitlines()[0].endswith("drop_img")
    assert "| other |  |  | 1 | 1.000 |" in (work / "model/README.md").read_text()


@pytest.mark.parametrize(("rows", "longest"), [(1, 1), (3, 5), (40, 30)])
def test_torch_and_onnx_agree(work, rows, longest):
    networks = load_checkpoint(work / "run")[0].networks
    encoder = Encoder(ModelFolder(work / "model"))
    chance = np.random.default_rng(rows)

    def ids():
        return chance.integers(1, len(encoder.table), chance.integers(longest + 1)).tolist()

    methods = [CodeInput(ids()[:12], [5], ids(), ids(), ids()) for _ in range(rows)]
    aspects = (torch.from_numpy(pad(column)) for column in zip(*methods, strict=True))
    text = " ".join(chance.choice(list(NOUNS.values()), longest))
    with torch.no_grad():
        table = networks.table
        code = networks.code(table, *aspects)
        query = networks.query(table, torch.tensor([encoder.tokenizer.query(text)]))
    # The only difference is the table's rounding to int8.
    np.testing.assert_allclose(encoder.embed_code(methods), code, atol=0.01)
    np.testing.assert_allclose(encoder.embed_query(text)[0], query[0], atol=0.01)


def test_a_manifest_is_checked_and_leaves_out_what_it_should(tmp_path):
    def documented(name):
        return f'def {name}(x):\n    """Does the {name} thing."""\n    run(x)\n'

    places = {"src/a.py": "kept", "src/vendor/a.py": "vendored", "src/django_copy/a.py": "copied"}
    places |= {"src/test_a.py": "tested", "tools/a.py": "outside"}
    write(tmp_path / "pkg", {path: documented(name) for path, name in places.items()})
    archive = tmp_path / "corpus/downloads/pkg.tgz"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(tmp_path / "pkg", "package")
    row = {"name": "pkg", "registry": "npm", "version": "1", "archive": "pkg.tgz", "licence": "MIT"}

    def build(checksum):
        fields = {**row, "sha256": checksum, "include": ["src"]}
        lines = [f"{key} = {json.dumps(value)}" for key, value in fields.items()]
        (tmp_path / "m.toml").write_text(
            "\n".join(['leave_out = ["django"]', "[[package]]", *lines])
        )
        build_corpus(tmp_path / "corpus", tmp_path / "m.toml", [], [])

    with pytest.raises(FindfnError, match="checksum"):
        build("0" * 64)
    build(hashlib.sha256(archive.read_bytes()).hexdigest())
    assert [pair.name for pair in read_corpus(tmp_path / "corpus")[0].pairs] == ["kept"]


def test_swapping_the_sides_of_a_name():
    assert swap_sides("convertStringToDate") == "convert date to string"
    assert swap_sides("user_from_json") == "json from user"
    assert swap_sides("toString") is None
    assert swap_sides("writeToFile") is None


def test_a_pair_never_holds_its_own_description():
    source = b'''def trim(text):
    """Cut the margins off."""
    # tabs count as eight spaces here
    return text.strip()
'''
    (pairs,) = pairs_of_files([(PurePosixPath("a.py"), source, {1: "remove padding"})])
    assert [(p.kind, p.description, p.summary, "tabs" in p.tokens) for p in pairs] == [
        ("question", "remove padding", "Cut the margins off.", True),
        ("doc", "Cut the margins off.", "", True),
        ("comment", "tabs count as eight spaces here", "Cut the margins off.", False),
    ]
    assert not any("margins" in pair.tokens for pair in pairs)


def test_a_model_folder_of_format_1_still_searches(root):
    """The folder is the `work` fixture's model, as it was exported when format 1 was released."""
    write(root, {"a.py": "".join(line for line in SOURCE.splitlines(True) if '"""' not in line)})
    model = Path(__file__).parents[1] / "data/model-format-1"
    result = run_findfn(
        root, "search", "erases one picture", "--model", model, "--ranker", "semantic"
    )
    assert result.stdout.splitlines()[0].endswith("drop_img")


def test_the_reranker_trains_and_its_export_agrees_with_the_model_it_started_from(work, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *VERBS,
        *NOUNS,
        *VERBS.values(),
        *NOUNS.values(),
    ]
    start = tmp_path / "start"
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
    }
    bert = BertModel(BertConfig(vocab_size=len(words), **sizes)).eval()
    bert.save_pretrained(start)
    BertTokenizer({word: index for index, word in enumerate(words)}).save_pretrained(start)
    train_reranker(work / "corpus", tmp_path / "run", tmp_path / "model", str(start))

    reranker = Reranker(ModelFolder(tmp_path / "model"))
    passages = [
        reranker.passages.method("", name, "", ["msg"]) for name in ("load_cfg", "drop_usr_img")
    ]

    def embed(ids):
        with torch.no_grad():
            return torch.nn.functional.normalize(bert(torch.tensor([ids]))[0].sum(1))[0]

    # One small step of training and the rounding to int8 move it only a little.
    expected = [embed(ids) @ embed(reranker.passages.query("erases picture")) for ids in passages]
    cosines = reranker.cosines("erases picture", passages)
    np.testing.assert_allclose(cosines, expected, atol=0.02)
    assert (
        cosines[1]
        == Reranker(ModelFolder(tmp_path / "model")).cosines("erases picture", passages[1:])[0]
    )
