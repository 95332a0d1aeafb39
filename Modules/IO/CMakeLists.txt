find_package(pugixml 1.15 REQUIRED GLOBAL)

include(${PROJECT_SOURCE_DIR}/CMake/ImageModules.cmake)
set(itk_modules ${segtree_image_modules} ITKGDCM ITKMetaIO ITKNIFTI ITKNrrdIO ITKTIFF)
if(MGHIO IN_LIST ITK_MODULES_ENABLED)
  list(APPEND itk_modules MGHIO)
endif()
find_package(ITK REQUIRED COMPONENTS ${itk_modules})
set(SegmentationTrees_IO_ITK_MODULES ${itk_modules} PARENT_SCOPE)

add_library(SegmentationTreesIO STATIC)
add_library(SegmentationTrees::IO ALIAS SegmentationTreesIO)
set_target_properties(SegmentationTreesIO PROPERTIES EXPORT_NAME IO)
target_link_libraries(SegmentationTreesIO PUBLIC SegmentationTrees PRIVATE pugixml::pugixml ${ITK_LIBRARIES})

set(library LIBRARY SegmentationTreesIO)
segtree_add_layer(
  IO ${library}
  DEPENDS Training
  OPTIMIZE_ONLY DicomReader ImageWriter RawValues Resampling ValueDecoding)
segtree_add_layer(Reporting ${library} DEPENDS IO OPTIMIZE_ONLY Preview)
segtree_add_layer(Workflows ${library} DEPENDS Reporting LOW_OPTIMIZATION)
foreach(target segtreeIO segtreeIOParsing)
  target_include_directories(${target} SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
  segtree_use_headers(${target} PRIVATE pugixml::pugixml ${ITK_LIBRARIES})
endforeach()
if(MGHIO IN_LIST itk_modules)
  target_compile_definitions(segtreeIOParsing PRIVATE SEGTREE_USE_MGHIO)
endif()
