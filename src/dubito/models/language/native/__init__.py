"""A maker's checkpoint, converted once and run in this process on ONNX Runtime."""
