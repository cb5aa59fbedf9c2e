"""A small quantised encoder, run by ONNX Runtime, and the heads that read it. Nothing here needs PyTorch."""
