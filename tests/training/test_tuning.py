"""`findfn train tune`."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from findfn.base.errors import FindfnError
from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import BUNDLED, ModelFolder
from findfn.training.architectures import architecture_named, recipe_for
from findfn.training.data.pairs import pair_of_source
from findfn.training.tuning import tune
from support.files import run_findfn, write

# A team's own words, which no model could know.
VERBS = {"pluck": "archives", "brew": "validates", "fold": "encrypts", "herd": "uploads"}
NOUNS = {"otter": "invoice", "maple": "customer", "comet": "warehouse", "tulip": "discount"}
PLACES = {"north": "daily", "south": "weekly", "east": "monthly", "west": "yearly"}


@pytest.mark.parametrize("model", [BUNDLED, Path(__file__).parents[1] / "data/model-format-1"])
def test_a_model_folder_turns_back_into_the_network_that_it_was(model):
    recipe, kind = recipe_for("tuned-conn", start_from=str(model)), architecture_named("tuned-conn")
    network, encoder = kind(recipe, kind.prepare(recipe, None)), Encoder(ModelFolder(model))
    network.initialise(None)
    pair = pair_of_source("def load_img_from_msg(key):\n    return usrs.scan(key).drop()", "python")
    pair.description, pair.path, pair.summary = "fetches one picture", "pkg/cfg.py", "A letter."
    example = network.example(pair)
    with torch.no_grad():
        query, code = network.embed([example])
    np.testing.assert_allclose(code, encoder.embed_code([encoder.read(pair.unit)]), atol=1e-5)
    np.testing.assert_allclose(query[0], encoder.embed_query(pair.description), atol=1e-5)


def test_tuning_learns_a_teams_words(root, tmp_path):
    def function(verb, noun, place):
        doc = f"It {VERBS[verb]} the {PLACES[place]} {NOUNS[noun]}."
        return f'def {verb}_{noun}_{place}(key):\n    """{doc}"""\n    {noun}.{verb}(key)\n'

    names = itertools.product(VERBS, NOUNS, PLACES)
    write(root, {f"f{number}.py": function(*name) for number, name in enumerate(names)})
    options = ["--epochs", 20, "--learning-rate", 0.01]
    result = run_findfn(root, "train", "tune", ".", tmp_path / "model", *options)
    found = re.search(
        r"51 pairs. MRR on 13 held-out docs: (\S+) before, (\S+) after", result.stdout
    )
    assert found, result.stdout + result.stderr
    assert float(found[1]) < 0.6 and float(found[2]) > 0.9

    write(tmp_path / "new", {"a.py": "".join(f"def {noun}(x):\n    g(x)\n" for noun in NOUNS)})
    options = ["--model", tmp_path / "model", "--ranker", "semantic"]
    assert (
        run_findfn(tmp_path / "new", "search", "warehouse", *options).stdout.split()[1] == "comet"
    )


def test_too_few_docs_are_refused(root, tmp_path):
    write(root, {"a.py": 'def f(key):\n    """Opens the front door."""\n    turn(key)\n'})
    with pytest.raises(FindfnError, match=r"needs 50 documented methods.* has 1"):
        tune(root, tmp_path / "model", recipe_for("tuned-conn"))
