# A layer is a directory of Modules, compiled as an object library. It sees the headers of its declared dependencies
# only. Its include/ directory is installed and keeps to C++17; its src/ directory is internal.

function(segtree_list_include_directories result)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/Modules/\\0/include")
  file(GLOB directories ${ARGN})
  set(${result} ${directories} PARENT_SCOPE)
endfunction()

# Gives a target the include directories and definitions of libraries, without making it wait for them.
function(segtree_use_headers target scope)
  foreach(library IN LISTS ARGN)
    if(TARGET ${library})
      target_link_libraries(${target} ${scope} $<COMPILE_ONLY:${library}>)
    endif()
  endforeach()
endfunction()

# Most of a source's compile time is template instantiations that its neighbours repeat. Clang's static analyser follows
# included sources only from a file with this prefix.
function(segtree_enable_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SegmentationTrees_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0
                                             UNITY_BUILD_FILENAME_PREFIX UnifiedSource_)
  # GCC takes the included sources for headers.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For code that parses options, headers or JSON and has no loop over pixels. It compiles in two thirds of the time. A
# precompiled header serves only one level of optimisation, so the first such target makes one for the others.
function(segtree_use_low_optimization target)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
    target_precompile_headers(${target} REUSE_FROM segtreeCore)
  elseif(target STREQUAL segtreeModelParsing)
    target_precompile_headers(${target} PRIVATE ${segtree_common_headers} <nlohmann/json.hpp>)
  else()
    target_precompile_headers(${target} REUSE_FROM segtreeModelParsing)
  endif()
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O1>)
  target_link_libraries(${target} PRIVATE segtreeCompileOptions)
endfunction()

# segtree_add_layer(NAME LIBRARY target [DEPENDS layer...] [OPTIMIZE_ONLY stem... | LOW_OPTIMIZATION])
# Creates the target segtreeNAME and adds its objects to the static library. With OPTIMIZE_ONLY, the sources that are not
# listed form a second target, segtreeNAMEParsing, with low optimisation. LOW_OPTIMIZATION applies that to all.
function(segtree_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer LOW_OPTIMIZATION LIBRARY "DEPENDS;OPTIMIZE_ONLY")
  set(directory ${PROJECT_SOURCE_DIR}/Modules/${name})
  set(target segtree${name})
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/src/*.cxx)
  list(TRANSFORM layer_DEPENDS PREPEND segtree)
  segtree_list_include_directories(public_directory ${name})
  target_include_directories(${layer_LIBRARY} PUBLIC $<BUILD_INTERFACE:${public_directory}>)
  target_include_directories(segtreeInternalHeaders INTERFACE ${directory}/src)

  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
    if(is_kernel AND TARGET segtreeKernels)
      list(REMOVE_ITEM sources ${source})
      target_sources(segtreeKernels PRIVATE ${source})
    elseif(is_kernel AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
      # Marking the scope of each vector would make a kernel thirty times as slow.
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope"
                                                       SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()

  set(targets ${target})
  if(layer_OPTIMIZE_ONLY)
    list(JOIN layer_OPTIMIZE_ONLY "|" stems)
    set(parsing_sources ${sources})
    list(FILTER parsing_sources EXCLUDE REGEX "/(itk|segtree)(${stems})\\.cxx$")
    list(REMOVE_ITEM sources ${parsing_sources})
    add_library(${target}Parsing OBJECT ${parsing_sources})
    segtree_use_low_optimization(${target}Parsing)
    list(APPEND targets ${target}Parsing)
  endif()
  add_library(${target} OBJECT ${sources})

  foreach(part IN LISTS targets)
    set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON OPTIMIZE_DEPENDENCIES ON)
    segtree_enable_unity_build(${part})
    target_link_libraries(${part} PUBLIC ${layer_DEPENDS} PRIVATE segtreeCompileOptions)
    target_include_directories(${part} PUBLIC ${public_directory} ${directory}/src)
    target_sources(${layer_LIBRARY} PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()

  if(layer_LOW_OPTIMIZATION)
    segtree_use_low_optimization(${target})
  elseif(name STREQUAL Core)
    target_precompile_headers(${target} PRIVATE ${segtree_common_headers})
  else()
    target_precompile_headers(${target} REUSE_FROM segtreeCore)
  endif()
endfunction()
