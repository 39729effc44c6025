"""Turn code and queries into vectors with an exported model."""

import os

# onnxruntime reads this on import. Without it, it stores a device id and reports to its vendor.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
