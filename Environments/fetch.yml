# What makes the ONNX file of a published network.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - huggingface_hub
  - onnx
  - safetensors
