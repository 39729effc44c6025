"""`findfn train export`: write a checkpoint as a model folder."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from findfn.encoder import folder as files
from findfn.encoder.tokenizer import CodeInput
from findfn.training.card import model_card
from findfn.training.networks import Networks
from findfn.training.trainer import load_checkpoint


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


def export(run: Path, folder: Path) -> None:
    files.require_empty(folder)
    networks, state = load_checkpoint(run)
    networks.reads_order = state["epoch"] > state["recipe"]["table_epochs"]
    weight = networks.table.weight.detach()
    scales = weight.abs().amax(1).clamp(min=1e-9) / 127
    values = (weight / scales[:, None]).round().to(torch.int8)

    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / files.TABLE, values.numpy())
    (folder / files.VOCABULARY).write_bytes("\n".join(state["vocabulary"]).encode())
    _write_graph(_CodeGraph(networks, scales), values, folder / files.CODE_GRAPH)
    _write_graph(_QueryGraph(networks, scales), values, folder / files.QUERY_GRAPH)
    (folder / "README.md").write_text(model_card(state), "utf-8")
    files.write_config(folder, "conn", weight.shape[1])


def _write_graph(graph: _QueryGraph | _CodeGraph, values: Tensor, path: Path) -> None:
    inputs = graph.inputs
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, and warns of LSTM batch sizes that it handles well.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            graph.eval(),
            (values, *(torch.ones(2, 3, dtype=torch.int64) for _ in inputs)),
            path,
            input_names=["table", *inputs],
            output_names=list(graph.outputs),
            dynamic_axes={name: {0: "batch", 1: f"{name}_length"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
