itk_wrap_module(SegmentationTrees)
include(${CMAKE_CURRENT_SOURCE_DIR}/Types.cmake)

# No other module's types are in the wrapped signatures. The literal ITKCommon among the libraries makes the extension
# share its time stamps and thread settings with the rest of itk.
set(WRAPPER_LIBRARY_DEPENDS ITKCommon)
set(WRAPPER_LIBRARY_LINK_LIBRARIES SegmentationTrees ITKCommon)
if(TARGET SegmentationTreesIO)
  list(PREPEND WRAPPER_LIBRARY_LINK_LIBRARIES SegmentationTreesIO)
endif()
set(WRAPPER_SUBMODULE_ORDER
    itkDataObjects
    itkProcessObjects
    itkWholeImageFilterOfTrees
    itkWholeImageFilter
    itkMultiChannelImageFilter
    itkModelImageFilter)
list(PREPEND IGENERATOR ${CMAKE_CURRENT_SOURCE_DIR}/generate_interfaces.py)
itk_auto_load_submodules()

string(APPEND ITK_WRAP_PYTHON_LIBRARY_IMPORTS
       "import itk_segmentationtrees.extend\nitk_segmentationtrees.extend.extend(globals())\n")
# The docstrings are made from Doxygen's XML. ITK's settings for it name files by ITK_SOURCE_DIR.
if(NOT ITK_SOURCE_DIR)
  set(ITK_SOURCE_DIR ${ITK_CMAKE_DIR}/..)
endif()
file(MAKE_DIRECTORY ${ITK_BINARY_DIR}/Utilities/Doxygen/Modules)
set(DOXYGEN_CASE_SENSE_NAMES NO)
set(DOXYGEN_GENERATE_HTML NO)
set(DOXYGEN_GENERATE_XML YES)
set(DOXYGEN_QUIET YES)
set(DOXYGEN_WARN_IF_DOC_ERROR NO)
itk_end_wrap_module()

# The wrappers only forward calls, and optimizing them would triple their compile time.
set_target_properties(SegmentationTreesPython PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_precompile_headers(SegmentationTreesPython PRIVATE ${segtree_common_headers})
if(LINUX)
  target_compile_options(SegmentationTreesPython PRIVATE -O0)
  # The linker keeps the first definition of an inline function or template, so the optimized libraries must precede the
  # wrappers' objects. Link options do, and link libraries do not.
  target_link_options(
    SegmentationTreesPython PRIVATE
    "LINKER:--whole-archive,$<TARGET_FILE:SegmentationTrees>,--no-whole-archive"
    "LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/ExportedSymbols.map")
  if(TARGET SegmentationTreesIO)
    target_link_options(SegmentationTreesPython PRIVATE
                        "LINKER:--whole-archive,$<TARGET_FILE:SegmentationTreesIO>,--no-whole-archive")
  endif()
else()
  target_compile_options(SegmentationTreesPython PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Os>)
endif()

foreach(package itk_segmentationtrees itk_segmentationtrees/blockwise)
  file(GLOB python_files CONFIGURE_DEPENDS Python/${package}/*.*)
  foreach(file IN LISTS python_files)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${ITK_WRAP_PYTHON_ROOT_BINARY_DIR}/${package}/${name} COPYONLY)
  endforeach()
  wrap_itk_python_bindings_install(/${package} SegmentationTrees ${python_files})
endforeach()
