"""Small models that run on the CPU: embed, rerank, read, see and hear. Each loads on first use."""

import os

# ONNX Runtime and the hub client report usage to their makers unless told otherwise before
# they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
