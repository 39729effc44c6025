"""Each published system at a tiny size: trained until it overfits, exported, and searched with."""

import json
import sys
from pathlib import PurePosixPath

import numpy as np
import pytest
import torch

from findfn.base.errors import FindfnError
from findfn.encoder.folder import ModelFolder
from findfn.encoder.published import LAYOUTS, PublishedModel
from findfn.encoder.readers import WORDS, texts_of
from findfn.parsing.files import parse_file
from findfn.parsing.snippets.snippet import first_method
from findfn.training.architectures import architecture_named, recipe_for
from findfn.training.checkpoint import load_result
from findfn.training.data.pairs import pair_of_source
from findfn.training.evaluation import evaluate, read_exam
from findfn.training.export import export
from findfn.training.trainer import Trainer
from support.editor import editing
from support.files import write
from support.training import FUNCTIONS, inputs_of, write_encoder, write_published


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_published(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module", params=LAYOUTS)
def work(request, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if "bert" in request.param:
        options = {"start_from": write_encoder(folder, "roberta", layers=1), "learning_rate": 3e-3}
        options["epochs"] = 100
    elif request.param == "codenn":
        # It sees one wrong description a step. Any smaller, and it overfits only for some seeds.
        options = {"vocabulary": 200, "dimension": 128, "learning_rate": 3e-3, "epochs": 200}
    else:
        options = {"vocabulary": 200, "dimension": 32, "learning_rate": 1e-2, "epochs": 40}
    Trainer(data, folder / "run", recipe_for(request.param, **options)).fit()
    export(folder / "run", folder / "model")
    return folder


def test_it_overfits(work, data):
    result = evaluate(read_exam(data, "test", None, True), work / "model", "semantic", False)
    # Chance is 0.29.
    assert result["queries"] == 10 and result["MRR"] >= 0.9


async def test_the_server_ranks_by_its_own_similarity(work, root):
    text = "".join(FUNCTIONS.values())
    write(root, {"a.py": text})
    methods = parse_file(PurePosixPath("a.py"), text.encode()).methods
    names = [method.name for method in methods]
    embedder = PublishedModel(ModelFolder(work / "model"))
    vectors = embedder.embed_code(inputs_of(embedder, text))
    right = 0
    async with editing(root, options={"model": str(work / "model"), "workers": 1}) as editor:
        await editor.ready()
        for query, name in zip(FUNCTIONS, names, strict=True):
            hits = await editor.search(query, ranker="semantic")
            expected = dict(
                zip(names, (vectors @ embedder.embed_query(query)).tolist(), strict=True)
            )
            # The index rounds vectors to eight bits.
            slack = 0.02 * max(1, *map(abs, expected.values()))
            assert {hit["name"]: hit["score"] for hit in hits} == pytest.approx(expected, abs=slack)
            right += hits[0]["name"] == name
        assert (await editor.names("drop usr"))[0] == "drop_usr"
    assert right >= 8


@pytest.mark.parametrize(("rows", "longest"), [(1, 1), (3, 8), (35, 90)])
def test_torch_and_onnx_agree(work, rows, longest):
    network, embedder = load_result(work / "run")[0], PublishedModel(ModelFolder(work / "model"))
    lengths = np.linspace(longest, 0, rows).astype(int)
    sources = ["def load_img(key):\n" + " key = usr.scan(key)\n" * n + " pass" for n in lengths]
    queries = [" ".join((["erases", "one", "zebra"] * n)[:n]) for n in lengths]
    examples = [
        (network.reader.query(query), network.reader.code(pair_of_source(source, "python").unit))
        for query, source in zip(queries, sources, strict=True)
    ]
    with torch.no_grad():
        asked, code = network.embed(examples)
    inputs = [inputs_of(embedder, text)[0] for text in sources]
    vectors = embedder.embed_code(inputs)
    np.testing.assert_allclose(vectors, code, atol=1e-4)
    np.testing.assert_allclose([embedder.embed_query(query) for query in queries], asked, atol=1e-4)
    # Padding changes nothing.
    np.testing.assert_allclose(embedder.embed_code(inputs[-1:]), vectors[-1:], atol=1e-4)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1) == work.name.startswith("codenn")


def test_an_input_does_not_depend_on_place_line_ends_or_comments(work):
    embedder = PublishedModel(ModelFolder(work / "model"))
    plain = FUNCTIONS["It erases one person"]
    moved = "\n\nclass A:\n" + "".join(f"    {line}\r\n" for line in plain.splitlines())
    documented = plain.replace(":\n", ':\n    """It prints one letter."""\n')
    inputs = [
        embedder.read(*texts_of("a.py", t, [first_method(t, "python")]))
        for t in (plain, moved, documented)
    ]
    assert inputs[0] == inputs[1] == inputs[2]


def test_a_model_that_lacks_its_tokenizer_says_what_to_install(work, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    folder = ModelFolder(work / "model")
    if folder.architecture == "codenn":
        assert PublishedModel(folder).embed_query("a picture").shape == (128,)
    else:
        with pytest.raises(FindfnError, match="models extra"):
            PublishedModel(folder)


def test_codenn_has_the_published_sizes_and_loss():
    words = [str(number) for number in range(10_000)]
    files = {WORDS: json.dumps(dict.fromkeys(("query", "name", "api", "tokens"), words))}
    recipe = recipe_for("codenn")
    network = architecture_named("codenn")(recipe, files).eval()
    embedding, bi_lstm = 10_002 * 100, 2 * 4 * 200 * (100 + 200 + 2)
    size = 4 * embedding + 3 * bi_lstm + 101 * 100 + 901 * 400
    assert sum(weights.numel() for weights in network.parameters()) == size
    assert (recipe.vocabulary, recipe.batch_size) == (10_000, 128)

    examples = [(([n + 2, 9],), ([n + 3], [n + 4], [n + 5])) for n in range(2)]
    descriptions, code = network.embed(examples)
    cosine = torch.cosine_similarity(code[:, None], descriptions[None], dim=2).tolist()
    expected = np.mean([max(0, 0.05 - cosine[n][n] + cosine[n][1 - n]) for n in range(2)])
    assert network.loss(examples, None).item() == pytest.approx(expected, abs=1e-6)


def test_codenn_drops_a_quarter_of_its_embeddings_and_states_in_training():
    files = {WORDS: json.dumps(dict.fromkeys(("query", "name", "api", "tokens"), ("a", "b")))}
    network = architecture_named("codenn")(recipe_for("codenn"), files)
    code, seen = network.code_network, []
    sequences = (network.query_network, code.name, code.api)
    for layer in (code.tokens, *(sequence.lstm for sequence in sequences)):
        layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    # Of a single word, the pooled state is the LSTM's own.
    for sequence in sequences:
        sequence.register_forward_hook(lambda _, inputs, pooled: seen.append(pooled))

    def dropped():
        seen.clear()
        network.embed([(([2],), ([2], [3], [2]))] * 64)
        return [(values == 0).float().mean().item() for values in seen]

    torch.manual_seed(0)
    assert dropped() == pytest.approx([0.25] * 7, abs=0.03)
    network.eval()
    assert dropped() == [0] * 7
