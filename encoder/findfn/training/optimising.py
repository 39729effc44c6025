"""Do at export the work on a graph that onnxruntime would do at each start."""

from pathlib import Path

import onnx
import onnxruntime

from findfn.encoder.folder import optimised_name

_LEAST_MAPPED_BYTES = 4096


def write_optimised(graph: Path) -> None:
    """The copy's 8-bit weights are references into `graph`, which onnxruntime maps.

    So they are shipped once, and processes share them. Wider numbers would not be aligned there.
    """
    target = graph.with_name(optimised_name(graph.name))
    options = onnxruntime.SessionOptions()
    # The highest level that suits every processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    model, source = onnx.load(target), graph.read_bytes()
    for tensor in model.graph.initializer:
        data = tensor.raw_data
        is_narrow = tensor.data_type in (onnx.TensorProto.INT8, onnx.TensorProto.UINT8)
        if is_narrow and len(data) >= _LEAST_MAPPED_BYTES and (offset := source.find(data)) >= 0:
            onnx.external_data_helper.set_external_data(tensor, graph.name, offset, len(data))
            tensor.ClearField("raw_data")
    target.write_bytes(model.SerializeToString())
