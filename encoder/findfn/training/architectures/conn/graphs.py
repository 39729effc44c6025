"""The CoNN's weights as the files of a model folder, and back."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from findfn.encoder import folder as files
from findfn.encoder.folder import ModelFolder
from findfn.encoder.tokenizer import CodeInput
from findfn.training.architectures.conn.networks import Networks
from findfn.training.graphs import write_graph

# ONNX has an LSTM's gates as input, output, forget, cell. torch has input, forget, cell, output.
_GATE_ORDER = [0, 2, 3, 1]


class _Int8Table:
    def __init__(self, values: Tensor, scales: Tensor) -> None:
        self._values, self._scales = values, scales

    def rows(self, ids: Tensor) -> Tensor:
        return self._values[ids].float() * self._scales[ids].unsqueeze(2)

    def weighted_sum(self, ids: Tensor, weights: Tensor) -> Tensor:
        return ((weights * self._scales[ids]).unsqueeze(1) @ self._values[ids].float())[:, 0]


class _Graph(nn.Module):
    def __init__(self, networks: Networks, scales: Tensor) -> None:
        super().__init__()
        self.networks, self.scales = networks, nn.Buffer(scales)


class _QueryGraph(_Graph):
    inputs, outputs = ("query",), ("vector", "attention")

    def forward(self, values: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.networks.query(_Int8Table(values, self.scales), ids)
        return vectors, self.networks.attention["query"](ids)


class _CodeGraph(_Graph):
    inputs, outputs = CodeInput._fields, ("vector",)

    def forward(self, values: Tensor, *aspects: Tensor) -> Tensor:
        return self.networks.code(_Int8Table(values, self.scales), *aspects)


class _AspectGraph(_Graph):
    outputs = ("vector",)

    def __init__(self, networks: Networks, scales: Tensor, aspect: str) -> None:
        super().__init__(networks, scales)
        self.inputs = (aspect,)

    def forward(self, values: Tensor, ids: Tensor) -> Tensor:
        return self.networks.aspect(*self.inputs, _Int8Table(values, self.scales), ids)


def write_graphs(networks: Networks, folder: Path) -> None:
    weight = networks.table.weight.detach()
    scales = weight.abs().amax(1).clamp(min=1e-9) / 127
    values = (weight / scales[:, None]).round().to(torch.int8)
    np.save(folder / files.TABLE, values.numpy())
    graphs: dict[str, _CodeGraph | _QueryGraph | _AspectGraph] = {
        files.CODE_GRAPH: _CodeGraph(networks, scales),
        files.QUERY_GRAPH: _QueryGraph(networks, scales),
        **{files.aspect_graph(a): _AspectGraph(networks, scales, a) for a in CodeInput._fields},
    }
    for name, graph in graphs.items():
        ids = {aspect: torch.ones(2, 3, dtype=torch.int64) for aspect in graph.inputs}
        write_graph(graph, {"table": values, **ids}, folder / name, graph.outputs)


@torch.no_grad()
def read_graphs(folder: ModelFolder, networks: Networks) -> None:
    """A folder has no checkpoint, but its graphs hold every weight, under the node that uses it."""
    used = _weights_by_node(folder, files.CODE_GRAPH)
    table = torch.from_numpy(np.load(io.BytesIO(folder.read(files.TABLE))))
    networks.table.weight.copy_(table * used["/Gather"][0][:, None])
    for aspect, attention in networks.attention.items():
        attention.get_parameter("logits").copy_(used[f"/{aspect}/Gather"][0])
    networks.gates.copy_(torch.stack([used[f"/Exp{end}"][0] for end in ("", "_1", "_2", "_3")]))
    networks.reads_order = "/name/forwards/LSTM" in used
    if networks.reads_order:
        # The node that uses it differs between releases, but no other list of integers is as long.
        lists = (each for some in used.values() for each in some if each.dtype == torch.int64)
        networks.role_order.copy_(max(lists, key=Tensor.numel))
        used |= _weights_by_node(folder, files.QUERY_GRAPH)
        for aspect, reader in networks.readers.items():
            reader.load_state_dict(_reader_weights(used, aspect))


def _reader_weights(used: dict[str, list[Tensor]], aspect: str) -> dict[str, Tensor]:
    weights = {"narrow.bias": used[f"/{aspect}/narrow/Add"][0]}
    for layer in ("narrow", "widen", "emphasis", "role"):
        weights[f"{layer}.weight"] = used[f"/{aspect}/{layer}/MatMul"][0].T
    for lstm in ("forwards", "backwards"):
        inputs, states, biases = (tensor[0] for tensor in used[f"/{aspect}/{lstm}/LSTM"][:3])
        parts = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        for part, gates in zip(parts, (inputs, states, *biases.chunk(2)), strict=True):
            weights[f"{lstm}.{part}_l0"] = torch.cat([gates.chunk(4)[at] for at in _GATE_ORDER])
    return weights


def _weights_by_node(folder: ModelFolder, name: str) -> dict[str, list[Tensor]]:
    graph = onnx.load_from_string(folder.read(name)).graph
    weights = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer
    }
    # The exporter stores equal weights once.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    return {
        node.name: [weights[key] for key in node.input if key in weights] for node in graph.node
    }
