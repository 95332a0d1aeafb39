# Builds the manual as a site, with the C++ and Python references, and draws its plots.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen>=1.18
  - katex
  - matplotlib-base>=3.11
  - mkdocs-material>=9.7
  - mkdocstrings-python>=2
