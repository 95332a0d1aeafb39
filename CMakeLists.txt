cmake_minimum_required(VERSION 4.4)
# C is for the HDF5 package that ITK finds.
project(
  SegmentationTrees
  VERSION 0.1.0
  LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "SegmentationTrees needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
# There are no C++ modules to look for.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(CMakeDependentOption)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

option(SegmentationTrees_USE_ONNXRUNTIME "Run neural networks, as the photo and sst models do" ON)
option(SegmentationTrees_UNITY_BUILD "Compile the sources of each layer as one translation unit" ON)

# Modules/CMakeLists.txt and Modules/IO/CMakeLists.txt declare the dependencies of these layers.
set(segtree_layers Core Image Graph Tree Learning Networks Gpb Iscra Sampling Structures Metrics Weights Model Blockwise
                   Training)
set(segtree_io_layers IO Reporting Workflows)
include(CMake/Layers.cmake)
segtree_list_include_directories(segtree_include_directories ${segtree_layers})
segtree_list_include_directories(segtree_io_include_directories ${segtree_io_layers})

# Parsing these would dominate the compile time of most sources, so they are precompiled.
set(segtree_common_headers
    <algorithm> <cmath> <filesystem> <format> <fstream> <functional> <iomanip> <map> <mutex> <numeric> <optional> <queue> <ranges> <set>
    <itkImage.h> <itkImageToImageFilter.h> <itkMultiThreaderBase.h> <itkVectorImage.h>)
# These instruction sets add nothing that the kernels use.
set(segtree_highway_targets "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

if(SKBUILD)
  include(CMake/ITKBuildTree.cmake)
  segtree_provide_itk_build_tree()
  set(PY_SITE_PACKAGES_PATH . CACHE STRING "The top of the wheel" FORCE)
endif()

# Inside ITK's source or against its build tree, this is an ITK module. Otherwise it is a CMake package of its own.
if("${itk-module}" STREQUAL "SegmentationTrees")
  include(CMake/AsITKModule.cmake)
else()
  find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon)
  if(PROJECT_IS_TOP_LEVEL AND EXISTS ${ITK_CMAKE_DIR}/ITKModuleExternal.cmake)
    include(CMake/AsITKModule.cmake)
  else()
    include(CMake/AsPackage.cmake)
  endif()
endif()

if(SKBUILD)
  include(CMake/Wheel.cmake)
endif()
