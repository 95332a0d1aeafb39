find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cxx)
add_executable(segtree ${sources})
target_link_libraries(segtree PRIVATE SegmentationTreesIO segtreeInternalHeaders CLI11::CLI11)
segtree_enable_unity_build(segtree)
# It only reads options and calls the libraries.
segtree_use_low_optimization(segtree)
if(NOT SKBUILD)
  set_target_properties(segtree PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS segtree)
endif()
