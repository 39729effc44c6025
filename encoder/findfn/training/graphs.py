"""Write a torch module as an ONNX graph."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn


def write_graph(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    path: Path,
    outputs: Sequence[str] = ("vector",),
) -> None:
    """`inputs` are examples. Each may come in any size."""
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, and warns of LSTM batch sizes that it handles well.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in range(example.dim())}
                for name, example in inputs.items()
            },
            opset_version=17,
            dynamo=False,
        )
