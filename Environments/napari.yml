# What testing the napari widget in a real window needs, without a display.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - fonts-conda-forge
  - mesalib
  - napari
  - pip
  - pyside6
  - pytest
  - pytest-qt
  - pytest-xvfb
  - xorg-xvfb-server
