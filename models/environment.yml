# What models/train installs into models/env/.
channels: [conda-forge, nodefaults]
dependencies:
  # The latest that installs beside this ONNX Runtime, which is the one that inference uses.
  - pytorch-cpu=2.10
  - onnx
  - onnxscript
  - onnxruntime=1.24.2=*cpu*
  - safetensors
  - matplotlib-base
  - pytest
  - ruff
  - mypy
