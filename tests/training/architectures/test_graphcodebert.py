"""GraphCodeBERT's network, against the pretrained model that it starts from."""

import numpy as np
import pytest
import torch

from findfn.training.architectures import architecture_named, recipe_for
from findfn.training.data.pairs import pair_of_source
from findfn.training.pretrained import load_pretrained
from support.training import write_encoder


@pytest.fixture(scope="module", params=["roberta", "bert"])
def start(request, tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"), request.param)


def network_from(start):
    recipe, kind = (
        recipe_for("graphcodebert", start_from=start),
        architecture_named("graphcodebert"),
    )
    network = kind(recipe, kind.prepare(recipe, None))
    network.initialise(None)
    return network.eval()


def test_a_node_starts_as_the_mean_of_its_subwords(start):
    network = network_from(start)
    ids = network.reader.code(pair_of_source("def f(zq):\n return zq", "python").unit)
    arrays = map(torch.from_numpy, network.reader.arrays([ids]))
    subwords, starts, ends, *_ = ids
    assert [end - first for first, end in zip(starts, ends, strict=True)][1] > 1
    means = [
        network.encoder.words.weight[subwords[a:b]].mean(0)
        for a, b in zip(starts, ends, strict=True)
    ]
    torch.testing.assert_close(network.encoder.inputs(*arrays)[0, -2:], torch.stack(means))


@torch.no_grad()
def test_a_vector_is_the_pretrained_pooler_output(start):
    network, (tokenizer, model) = network_from(start), load_pretrained(start)
    texts = ["erases one picture", "a letter"]
    arrays = network.reader.arrays([network.reader.query(text) for text in texts])
    expected = model(**tokenizer(texts, padding=True, return_tensors="pt")).pooler_output
    np.testing.assert_allclose(network.encoder(*map(torch.from_numpy, arrays)), expected, atol=1e-5)
