# The benchmarks' peers, and what prepares the generic model's training data. Users need none of it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - nifty
  - scikit-image
  - scikit-learn
  - scipy
  - simpleitk
  - vigra
  - pip
  - pip:
      - bioimage-cpp
      - higra
      - opencv-python-headless
      - pyedgeeval
      - waterz
