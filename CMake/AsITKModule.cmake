# Builds with ITK's module macros: inside ITK's source as a remote module, or against its build tree as an external one.
# The macros look for include/, src/ and wrapping/, so this file does for them what they would do with those folders.

cmake_dependent_option(SegmentationTrees_BUILD_COMMAND "Build the segtree command" ON PROJECT_IS_TOP_LEVEL OFF)

set(SegmentationTrees_LIBRARIES SegmentationTrees)
set(SegmentationTrees_INCLUDE_DIRS ${segtree_include_folders})
set(SegmentationTrees_EXPORT_CODE_BUILD "find_package(hwy REQUIRED)")
if(SegmentationTrees_USE_ONNXRUNTIME)
  string(APPEND SegmentationTrees_EXPORT_CODE_BUILD "\nfind_package(onnxruntime REQUIRED)")
endif()
set(SegmentationTrees_EXPORT_CODE_INSTALL "${SegmentationTrees_EXPORT_CODE_BUILD}")

if(PROJECT_IS_TOP_LEVEL)
  list(APPEND CMAKE_MODULE_PATH ${ITK_CMAKE_DIR})
  include(ITKModuleExternal)
else()
  itk_module_impl()
  set_property(GLOBAL APPEND PROPERTY ITKTargets_MODULES SegmentationTrees)
endif()

add_subdirectory(Modules)
itk_module_link_dependencies()
itk_module_target(SegmentationTrees)
foreach(folder IN LISTS segtree_include_folders)
  install(DIRECTORY ${folder}/ DESTINATION ${SegmentationTrees_INSTALL_INCLUDE_DIR} COMPONENT Development)
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  install(EXPORT SegmentationTreesTargets DESTINATION ${ITK_INSTALL_PACKAGE_DIR}/Modules/Targets COMPONENT Development)
endif()

if(SegmentationTrees_BUILD_COMMAND)
  add_subdirectory(Modules/Command)
  set_target_properties(segtree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

# ITK's wrapping is shown a folder with the layout that it expects. Through include/ it notices a changed header.
set(layout ${PROJECT_BINARY_DIR}/Layout)
file(CONFIGURE OUTPUT ${layout}/wrapping/CMakeLists.txt
     CONTENT "add_subdirectory(\"@PROJECT_SOURCE_DIR@/Wrapping\" Classes)\n" @ONLY)
file(REMOVE_RECURSE ${layout}/include)
file(MAKE_DIRECTORY ${layout}/include)
file(GLOB headers Modules/*/include/itk*.h)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${layout}/include/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
  set(SegmentationTrees_SOURCE_DIR ${layout} PARENT_SCOPE)
elseif(SegmentationTrees_WRAP_PYTHON AND NOT EXTERNAL_WRAP_ITK_PROJECT)
  set(SegmentationTrees_SOURCE_DIR ${layout})
  set(EXTERNAL_WRAP_ITK_PROJECT ON)
  set(WRAP_ITK_CMAKE_DIR ${ITK_CMAKE_DIR}/../Wrapping)
  include(${WRAP_ITK_CMAKE_DIR}/TypedefMacros.cmake)
  add_subdirectory(${WRAP_ITK_CMAKE_DIR} Wrapping)
endif()
