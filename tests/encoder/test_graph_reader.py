"""GraphCodeBERT's inputs: subwords, position ids and the attention mask."""

from textwrap import dedent

import pytest

from findfn.encoder.embedder import UnitText
from findfn.encoder.graph_reader import GraphReader
from findfn.encoder.readers import TOKENIZER
from findfn.parsing.snippets.snippet import Snippet
from findfn.training.pretrained import load_pretrained
from support.flow import EDGES, EXAMPLES, labels_of, parse_edges
from support.training import write_encoder


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return load_pretrained(write_encoder(tmp_path_factory.mktemp("encoder"), "roberta"))[0]


def reader_of(tokenizer, with_data_flow=True):
    return GraphReader({TOKENIZER: tokenizer.backend_tokenizer.to_str()}.get, with_data_flow)


def method(source, language="python"):
    return UnitText(language, "", "", "", "", [], [], dedent(source).strip())


@pytest.mark.parametrize("language", EXAMPLES)
def test_the_mask_of_a_branch_a_loop_and_reassignment(tokenizer, language):
    code, reader = method(EXAMPLES[language], language), reader_of(tokenizer)
    longer = reader.code(method("def f(): " + "g(); " * 70))
    ids, positions, mask = (array[0] for array in reader.arrays([reader.code(code), longer]))

    tokens = Snippet(code.source, language).tokens
    owners, subwords = ["start"], [tokenizer.cls_token_id]
    for index, (token, label) in enumerate(zip(tokens, labels_of(tokens), strict=True)):
        pieces = tokenizer.encode(" " * bool(index) + token, add_special_tokens=False)
        owners, subwords = owners + [label] * len(pieces), subwords + pieces
    owners, subwords = [*owners, "separator"], [*subwords, tokenizer.sep_token_id]
    edges = parse_edges(EDGES)
    nodes = [label for label in labels_of(tokens) if label in set(edges).union(*edges.values())]
    padding = len(ids) - len(subwords) - len(nodes)
    assert len(nodes) == 17 and padding > 0
    assert ids[: len(subwords)].tolist() == subwords
    assert positions.tolist() == [*range(2, len(subwords) + 2), *[0] * len(nodes), *[1] * padding]

    def sees(one, other):
        match one, other:
            case (("token", _), ("token", _)) | (("token", "start" | "separator"), ("node", _)):
                return True
            case (("token", a), ("node", b)) | (("node", a), ("token", b)):
                return a == b
            case ("node", a), ("node", b):
                return b in edges.get(a, ())
        return False

    used = [("token", owner) for owner in owners] + [("node", label) for label in nodes]
    expected = [[sees(a, b) for b in used + [None] * padding] for a in used]
    assert mask[: len(used)].tolist() == expected


@pytest.mark.parametrize(
    ("copies", "subwords", "nodes"), [(0, 320, 0), (10, 300, 20), (200, 256, 64)]
)
def test_long_code_shares_its_positions_with_nodes(tokenizer, copies, subwords, nodes):
    source = "def f():\n" + "".join(f" v{n} = {n}\n" for n in range(copies)) + " pass\n" * 400
    reader = reader_of(tokenizer)
    _, (positions,), _ = reader.arrays([reader.code(method(source))])
    assert ((positions >= 2).sum(), (positions == 0).sum()) == (subwords, nodes)
    assert len(reader.query("word " * 500)[0]) == 128


def test_without_data_flow_all_see_all(tokenizer):
    reader = reader_of(tokenizer, with_data_flow=False)
    ids, positions, mask = reader.arrays([reader.code(method('def f(a):\n return a + "</s>"'))])
    assert mask.all() and positions.min() == 2
    assert ids[0].tolist().count(tokenizer.sep_token_id) == 1
