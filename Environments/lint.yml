# Formatters and linters, and Clang with libFuzzer.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clangxx=22
  - compiler-rt=22
  - gxx=16
  - mypy
  - numpy
  - ruff
  - shellcheck
