# What building and testing need.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark
  - ccache
  - cli11
  - cmake>=4.4
  - eigen
  - gcc=16
  - gmock
  - gtest
  - gxx=16
  - libhwy>=1.4
  - libitk-devel=5.4.7
  - mesalib
  - ninja
  - nlohmann_json
  - onnxruntime-cpp >=1.24 *cpu
  - pugixml
  - vtk-base>=9.7
  # find_package(VTK) fails without it.
  - vtk-io-ffmpeg
