"""Build a corpus, train the CoNN and DeNN, and export them. Needs the `train` extra."""

# This switches off onnxruntime's telemetry, before any module here can import it.
import findfn.encoder  # noqa: F401
