"""The bundled model."""

import argparse
import inspect
import shutil

import numpy as np
import pytest

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import (
    BUNDLED,
    BUNDLED_MATCHER,
    BUNDLED_RERANKERS,
    TEXT_GRAPH,
    ModelFolder,
    optimised_name,
    write_config,
)
from findfn.encoder.runtime import open_session
from support.training import inputs_of

DIRECTIONS = """
    string date, json xml, celsius fahrenheit, bytes hex, list map, path url, miles kilometers,
    rgb hsl, html markdown, degrees radians, csv table, image tensor, name id, text speech,
    seconds frames, array stream, row object, color number, dollars euros, camel snake
"""
PHRASINGS = ["convert {a} to {b}", "turn a {a} into a {b}", "get the {b} from a {a}"]


def test_word_order_counts():
    encoder = Encoder(ModelFolder())
    for phrasing in PHRASINGS:
        right = 0
        for a, b in map(str.split, DIRECTIONS.split(",")):
            names = f"{a}To{b.title()}", f"{b}To{a.title()}"
            source = "".join(
                f"function {name}(value) {{ return convert(value); }}\n" for name in names
            )
            code = encoder.embed_code(inputs_of(encoder, source, "a.js"))
            forwards = code @ encoder.embed_query(phrasing.format(a=a, b=b))
            backwards = code @ encoder.embed_query(phrasing.format(a=b, b=a))
            right += forwards[0] > forwards[1] and backwards[1] > backwards[0]
        print(f"{phrasing}: {right} of 20 pairs right in both directions")
        assert right >= 16


@pytest.mark.parametrize("path", BUNDLED_RERANKERS, ids=lambda path: path.name)
def test_an_optimised_graph_gives_the_vectors_of_its_source(path):
    # After findfn, which switches off its telemetry.
    import onnxruntime

    folder, inputs = ModelFolder(path), {"ids": np.arange(1000, 1040)[None]}
    assert folder.has(optimised_name(TEXT_GRAPH))
    source = onnxruntime.InferenceSession(path / TEXT_GRAPH, providers=["CPUExecutionProvider"])
    (vector,) = open_session(folder, TEXT_GRAPH).run(None, inputs)
    np.testing.assert_allclose(vector, source.run(None, inputs)[0], atol=0.01)


def test_the_graphs_of_the_aspects_add_up_to_the_graph_of_the_whole(tmp_path):
    older = shutil.copytree(BUNDLED, tmp_path / "model", ignore=shutil.ignore_patterns("code-*"))
    write_config(older, "conn", 256)
    whole, by_aspect = Encoder(ModelFolder(older)), Encoder(ModelFolder())
    source = inspect.getsource(argparse) + "def _(): pass\n"
    inputs = inputs_of(whole, source)
    np.testing.assert_allclose(by_aspect.embed_code(inputs), whole.embed_code(inputs), atol=1e-6)


def test_the_bundled_weights_stay_within_their_sizes():
    folders = BUNDLED, BUNDLED_MATCHER, *BUNDLED_RERANKERS
    sizes = [sum(file.stat().st_size for file in folder.iterdir()) for folder in folders]
    assert sizes[0] <= 20_000_000
    assert sum(sizes) < 80_000_000
