# A project that takes SegmentationTrees as one of ITK's modules.
cmake_minimum_required(VERSION 4.4)
project(UseTheModule C CXX)

find_package(ITK REQUIRED COMPONENTS SegmentationTrees)
include(${ITK_USE_FILE})

add_executable(UseTheModule UseTheModule.cxx)
target_link_libraries(UseTheModule PRIVATE ${ITK_LIBRARIES})
enable_testing()
add_test(NAME UseTheModule COMMAND UseTheModule)
