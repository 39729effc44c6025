"""Open an ONNX graph."""

import onnxruntime

from findfn.encoder.folder import ModelError, ModelFolder


def open_session(folder: ModelFolder, name: str) -> onnxruntime.InferenceSession:
    # Given bytes in place of a path, onnxruntime would keep them for good.
    graph = folder.checked(name)
    options = onnxruntime.SessionOptions()
    # Callers run whole inputs side by side. onnxruntime's own threads would spin when idle.
    options.intra_op_num_threads = 1
    # Plans are made for each shape of input, and ours seldom repeat.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(folder.path, error) from error
