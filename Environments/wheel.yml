# What building the wheel needs, beside the system's own C++ compiler.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - castxml=0.7
  - ccache
  - cli11
  - cmake>=4.4
  - doxygen
  - libhwy>=1.4
  - ninja
  - nlohmann_json
  # For its headers.
  - onnxruntime-cpp >=1.24 *cpu
  - pip
  - pugixml
  # The stock itk package uses version 4 of SWIG's runtime, and SWIG 4.3 is the last to generate it.
  - swig=4.3.1
  - tbb-devel>=2023
