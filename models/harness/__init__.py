"""Trains the knitting network and exports it to ONNX."""
