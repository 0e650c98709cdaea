"""ONNX Runtime, with its telemetry turned off in both of the ways that its Privacy.md gives."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read once, as the library starts

import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
