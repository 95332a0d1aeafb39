find_package(VTK 9.7 REQUIRED COMPONENTS CommonDataModel FiltersCore FiltersSources IOImage IOXML RenderingOpenGL2)

add_library(SegmentationTreesVisualization STATIC src/segtreePolyData.cxx)
add_library(SegmentationTrees::Visualization ALIAS SegmentationTreesVisualization)
set_target_properties(SegmentationTreesVisualization PROPERTIES EXPORT_NAME Visualization POSITION_INDEPENDENT_CODE ON)
target_include_directories(SegmentationTreesVisualization PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(SegmentationTreesVisualization PUBLIC SegmentationTrees VTK::CommonDataModel VTK::FiltersCore
                      PRIVATE $<BUILD_LOCAL_INTERFACE:segtreeInternalHeaders>)

if(SegmentationTrees_BUILD_COMMAND)
  add_executable(segtree-export program/segtreeExportMain.cxx program/segtreeRendering.cxx)
  target_link_libraries(segtree-export PRIVATE SegmentationTreesVisualization segtreeInternalHeaders ${VTK_LIBRARIES})
  segtree_enable_unity_build(segtree-export)
  segtree_use_low_optimization(segtree-export)
  vtk_module_autoinit(TARGETS segtree-export MODULES ${VTK_LIBRARIES})
  target_compile_definitions(segtree-export PRIVATE SEGTREE_EGL_VENDORS="${VTK_PREFIX_PATH}/share/glvnd/egl_vendor.d")
  set_target_properties(segtree-export PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS segtree-export)
endif()
