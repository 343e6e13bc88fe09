"""Pretrained sentence encoders and cross-encoders on ONNX Runtime."""
