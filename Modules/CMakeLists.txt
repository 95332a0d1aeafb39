find_package(hwy 1.4 REQUIRED GLOBAL)
find_package(nlohmann_json 3.12 REQUIRED GLOBAL)

add_library(SegmentationTrees STATIC)
add_library(SegmentationTrees::SegmentationTrees ALIAS SegmentationTrees)
# The installed headers keep to C++17, at which ITK builds its modules and parses them for wrapping.
target_compile_features(SegmentationTrees INTERFACE cxx_std_17)
target_link_libraries(SegmentationTrees PRIVATE hwy::hwy hwy::hwy_contrib)

# All layers compile with the same options, so that they share one precompiled header.
add_library(segtreeCompileOptions INTERFACE)
target_compile_features(segtreeCompileOptions INTERFACE cxx_std_23)
target_compile_definitions(segtreeCompileOptions INTERFACE ${segtree_highway_targets} SEGTREE_VERSION="${PROJECT_VERSION}"
                           $<$<BOOL:${SegmentationTrees_USE_ONNXRUNTIME}>:SEGTREE_USE_ONNXRUNTIME>)
target_include_directories(segtreeCompileOptions SYSTEM INTERFACE ${ITK_INCLUDE_DIRS})
segtree_use_headers(segtreeCompileOptions INTERFACE hwy::hwy nlohmann_json::nlohmann_json ${ITKCommon_LIBRARIES}
                    ${ITKEigen3_LIBRARIES} ${ITKHDF5_LIBRARIES} ${ITKZLIB_LIBRARIES})
# Executables too need the same position-independent code as the precompiled header. GCC collects its garbage less
# often, which saves 4% of its time for at most 1 GB.
target_compile_options(segtreeCompileOptions INTERFACE ${CMAKE_CXX_COMPILE_OPTIONS_PIC} $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

# For the command, the tests and the benchmarks.
add_library(segtreeInternalHeaders INTERFACE)
target_link_libraries(segtreeInternalHeaders INTERFACE segtreeCompileOptions)

# Highway includes the main source again for each instruction set, and parses its own headers each time. In a unity build
# the vector kernels of all layers therefore share one translation unit.
target_compile_definitions(segtreeCompileOptions INTERFACE HWY_TARGET_INCLUDE=__BASE_FILE__)
if(SegmentationTrees_UNITY_BUILD)
  add_library(segtreeKernels OBJECT)
  set_target_properties(segtreeKernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
  segtree_enable_unity_build(segtreeKernels)
  target_link_libraries(segtreeKernels PRIVATE segtreeMetrics segtreeGpb segtreeCompileOptions)
  target_precompile_headers(segtreeKernels REUSE_FROM segtreeCore)
  target_sources(SegmentationTrees PRIVATE $<TARGET_OBJECTS:segtreeKernels>)
endif()

set(library LIBRARY SegmentationTrees)
segtree_add_layer(Core ${library})
segtree_add_layer(Image ${library} DEPENDS Core)
segtree_add_layer(Graph ${library} DEPENDS Image)
segtree_add_layer(Tree ${library} DEPENDS Graph)
segtree_add_layer(Learning ${library} DEPENDS Core)
segtree_add_layer(Networks ${library} DEPENDS Graph Learning)
segtree_add_layer(Gpb ${library} DEPENDS Learning Tree)
segtree_add_layer(Iscra ${library} DEPENDS Gpb)
segtree_add_layer(Sampling ${library} DEPENDS Learning Tree)
segtree_add_layer(Structures ${library} DEPENDS Sampling)
segtree_add_layer(Metrics ${library} DEPENDS Structures)
segtree_add_layer(Weights ${library})
segtree_add_layer(
  Model ${library}
  DEPENDS Iscra Networks Structures Weights
  OPTIMIZE_ONLY Detectors GraphPipeline Inference JsonField NetworkSteps PrecomputedPredictions SuperpixelMethods)
segtree_add_layer(Blockwise ${library} DEPENDS Model)
segtree_add_layer(
  Training ${library}
  DEPENDS Metrics Model
  OPTIMIZE_ONLY CascadeTraining CaseSurvey CaseTransforms LabeledBlock MarginalTraining PatchLoss PatchSampler PixelTargets ScheduledCascade
                SyntheticTruth TrainingCase TruthStatistics)

# The time of these layers is in Eigen, in the vector kernels or in walks over graphs, where -O3 gains nothing.
foreach(layer Learning Iscra Sampling Structures Metrics Blockwise Training)
  target_compile_options(segtree${layer} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2>)
endforeach()

# ITK's label-map templates are slow to compile, so they stay out of the unity source of their layer.
set_source_files_properties(Tree/src/segtreeShapeMeasures.cxx PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(SegmentationTrees_USE_ONNXRUNTIME)
  find_package(onnxruntime REQUIRED GLOBAL)
  get_target_property(headers onnxruntime::onnxruntime INTERFACE_INCLUDE_DIRECTORIES)
  # Some builds of ONNX Runtime omit the directory of its API headers from the target.
  target_include_directories(segtreeNetworks SYSTEM PRIVATE ${headers} ${headers}/core/session)
  target_link_libraries(SegmentationTrees PRIVATE onnxruntime::onnxruntime)
endif()

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  # Instrumenting each load of the matrix product would make the training tests take an hour.
  set_property(SOURCE Learning/src/segtreeGemm.cxx APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
