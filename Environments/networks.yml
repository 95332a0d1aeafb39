# What trains and exports the photo networks. Users need none of it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - huggingface_hub
  - numpy
  - onnx
  - pillow
  - pytorch-cpu>=2.13
  - safetensors
