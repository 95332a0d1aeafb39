find_package(benchmark REQUIRED)

foreach(kind IN ITEMS Step Feature)
  add_executable(segtree${kind}Benchmarks segtree${kind}Benchmarks.cxx)
  target_link_libraries(segtree${kind}Benchmarks PRIVATE SegmentationTrees segtreeInternalHeaders benchmark::benchmark ${ITK_LIBRARIES})
endforeach()
if(SegmentationTrees_USE_VTK)
  target_link_libraries(segtreeFeatureBenchmarks PRIVATE SegmentationTrees::Visualization)
endif()
