"""Open an ONNX graph."""

import onnxruntime

from findfn.encoder.folder import ModelError, ModelFolder, optimised_name


def open_session(folder: ModelFolder, name: str) -> onnxruntime.InferenceSession:
    # Given bytes in place of a path, onnxruntime would keep them for good.
    graph = folder.checked(name)
    options = onnxruntime.SessionOptions()
    # It opens in a quarter of the time, and reads its weights from the first.
    if folder.has(optimised_name(name)):
        graph = folder.checked(optimised_name(name))
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Callers run whole inputs side by side. onnxruntime's own threads would spin when idle.
    options.intra_op_num_threads = 1
    # Plans are made for each shape of input, and ours seldom repeat.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(folder.path, error) from error
