"""Open a model's graphs and its table."""

import numpy as np
import onnxruntime
from numpy.lib import format as npy
from numpy.typing import NDArray

from findfn.base.memory import map_file
from findfn.encoder.folder import BUNDLED, TABLE, ModelError, ModelFolder, optimised_name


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


def open_table(folder: ModelFolder) -> NDArray[np.int8]:
    """A bundled one is mapped, so that processes share it. A user's may be overwritten in place."""
    with folder.checked(TABLE).open("rb") as file:
        if folder.path.parent != BUNDLED.parent:
            return npy.read_array(file)
        npy.read_magic(file)
        shape, is_by_columns, kind = npy.read_array_header_1_0(file)
        data = map_file(file.fileno())
        return np.ndarray(shape, kind, data, file.tell(), order="F" if is_by_columns else "C")
