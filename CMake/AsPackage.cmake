# Builds against an installed ITK, or as part of another project, and installs a CMake package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(SegmentationTrees_BUILD_COMMAND "Build the segtree command" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SegmentationTrees_BUILD_IO "Build the library for files, data sets and reports"
                       ${PROJECT_IS_TOP_LEVEL} "NOT SegmentationTrees_BUILD_COMMAND" ON)
option(SegmentationTrees_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SegmentationTrees_USE_VTK "Build the VTK filter, and what 'segtree export' needs" OFF)
cmake_dependent_option(SegmentationTrees_BUILD_TESTING "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       "SegmentationTrees_BUILD_COMMAND;SegmentationTrees_BUILD_EXAMPLES" OFF)
option(SegmentationTrees_BUILD_FUZZERS "Build the fuzzers, which need Clang" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)

# An installed ITK has no itk_module(), so the dependencies are read from the text of the same description.
file(STRINGS itk-module.cmake dependencies REGEX "^ *(PRIVATE_)?DEPENDS ")
string(REGEX MATCHALL "ITK[A-Za-z0-9]+" SegmentationTrees_ITK_MODULES "${dependencies}")
find_package(ITK 5.4 REQUIRED COMPONENTS ${SegmentationTrees_ITK_MODULES})

add_subdirectory(Modules)
set(include_destination ${CMAKE_INSTALL_INCLUDEDIR}/SegmentationTrees)
target_include_directories(SegmentationTrees SYSTEM PUBLIC "$<BUILD_INTERFACE:${ITK_INCLUDE_DIRS}>")
target_link_libraries(SegmentationTrees PUBLIC ${ITK_LIBRARIES})

if(SegmentationTrees_BUILD_IO)
  add_subdirectory(Modules/IO)
endif()
if(SegmentationTrees_BUILD_COMMAND)
  add_subdirectory(Modules/Command)
endif()
if(SegmentationTrees_USE_VTK)
  add_subdirectory(Modules/Visualization)
endif()
if(SegmentationTrees_BUILD_EXAMPLES)
  add_subdirectory(Examples)
  # The package test builds and runs all the examples. Here only the demo's programs are needed.
  get_directory_property(examples DIRECTORY Examples BUILDSYSTEM_TARGETS)
  foreach(example IN LISTS examples)
    if(example MATCHES "^MakeDemo")
      target_compile_options(${example} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Og>)
    else()
      set_target_properties(${example} PROPERTIES EXCLUDE_FROM_ALL ${SegmentationTrees_BUILD_TESTING})
    endif()
  endforeach()
endif()
if(SegmentationTrees_BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
endif()
if(SegmentationTrees_BUILD_FUZZERS)
  add_subdirectory(Testing/Fuzz)
endif()

foreach(directory IN LISTS segtree_include_directories)
  install(DIRECTORY ${directory}/ DESTINATION ${include_destination})
endforeach()
install(TARGETS SegmentationTrees EXPORT SegmentationTreesTargets INCLUDES DESTINATION ${include_destination})

set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/SegmentationTrees)
configure_package_config_file(CMake/SegmentationTreesConfig.cmake.in SegmentationTreesConfig.cmake
                              INSTALL_DESTINATION ${package_destination})
write_basic_package_version_file(SegmentationTreesConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/SegmentationTreesConfig.cmake
              ${PROJECT_BINARY_DIR}/SegmentationTreesConfigVersion.cmake DESTINATION ${package_destination})
install(
  EXPORT SegmentationTreesTargets
  NAMESPACE SegmentationTrees::
  DESTINATION ${package_destination})
if(SegmentationTrees_BUILD_IO)
  foreach(directory IN LISTS segtree_io_include_directories)
    install(DIRECTORY ${directory}/ DESTINATION ${include_destination})
  endforeach()
  install(TARGETS SegmentationTreesIO EXPORT SegmentationTreesIOTargets)
  install(
    EXPORT SegmentationTreesIOTargets
    NAMESPACE SegmentationTrees::
    DESTINATION ${package_destination})
endif()
if(SegmentationTrees_USE_VTK)
  install(DIRECTORY Modules/Visualization/include/ DESTINATION ${include_destination})
  install(TARGETS SegmentationTreesVisualization EXPORT SegmentationTreesVisualizationTargets)
  install(
    EXPORT SegmentationTreesVisualizationTargets
    NAMESPACE SegmentationTrees::
    DESTINATION ${package_destination})
endif()
