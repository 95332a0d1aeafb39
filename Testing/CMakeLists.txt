find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKIOBMP ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF ITKIOVTK
                                     ITKSuperPixel ITKWatersheds)
include(${ITK_USE_FILE})
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*GTest.cxx Support/*.cxx)
if(NOT SegmentationTrees_USE_VTK)
  list(FILTER sources EXCLUDE REGEX /Visualization/)
endif()
add_executable(SegmentationTreesGTests ${sources})
target_include_directories(SegmentationTreesGTests PRIVATE Command Support)
target_link_libraries(SegmentationTreesGTests PRIVATE $<TARGET_NAME_IF_EXISTS:SegmentationTrees::Visualization>)
target_link_libraries(SegmentationTreesGTests PRIVATE SegmentationTrees segtreeInternalHeaders GTest::gmock hwy::hwy nlohmann_json::nlohmann_json
                                                      ${ITK_LIBRARIES})
target_compile_definitions(SegmentationTreesGTests PRIVATE SEGTREE_COMMAND="$<TARGET_FILE:segtree>"
                                                           SEGTREE_STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/Formats")
target_precompile_headers(SegmentationTreesGTests PRIVATE ${segtree_common_headers} <gmock/gmock.h> <itkImageFileReader.h>
                          <itkImageFileWriter.h> <nlohmann/json.hpp>)
# The tests' own code need not be fast, and compiles in half the time like this.
target_compile_options(SegmentationTreesGTests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Og>)
# ITK's own watershed, which this file runs, offsets a null pointer in its neighbourhood iterator.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set_source_files_properties(Image/segtreeImportSuperpixelsGTest.cxx
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow SKIP_PRECOMPILE_HEADERS ON)
endif()
segtree_enable_unity_build(SegmentationTreesGTests)
# With this prefix the static analyser skips the tests, as .clang-tidy here asks.
set_target_properties(SegmentationTreesGTests PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_FILENAME_PREFIX Tests_)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH directory)
  cmake_path(GET directory FILENAME group)
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
endforeach()
gtest_discover_tests(SegmentationTreesGTests DISCOVERY_MODE PRE_TEST)

# Installs the package, then builds and runs the examples against it as a project of their own.
add_test(NAME Package.Installs COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix installed)
add_test(
  NAME Package.ServesTheExamples
  COMMAND
    ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/Examples examples --build-generator ${CMAKE_GENERATOR}
    --build-options -DSegmentationTrees_ROOT=${CMAKE_CURRENT_BINARY_DIR}/installed -DITK_DIR=${ITK_DIR}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} --test-command
    ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP Installed)
set_tests_properties(Package.ServesTheExamples PROPERTIES FIXTURES_REQUIRED Installed)

add_subdirectory(Benchmarks EXCLUDE_FROM_ALL)
