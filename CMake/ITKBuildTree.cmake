# The ITK build tree that the wheel is made against. It holds static libraries and ITKCommon's SWIG typedefs, and no
# Python module: those come from the stock itk package, whose wrapped types the options below must match.

include(${CMAKE_CURRENT_LIST_DIR}/ITKSource.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ImageModules.cmake)

# Sets ITK_DIR.
function(segtree_provide_itk_build_tree)
  if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(cache $ENV{XDG_CACHE_HOME}/segmentationtrees)
  else()
    set(cache $ENV{HOME}/.cache/segmentationtrees)
  endif()
  file(LOCK ${cache} DIRECTORY GUARD FUNCTION)
  segtree_get_itk_source(${cache} source)
  find_package(TBB REQUIRED CONFIG)

  # CastXML poses as GCC, and GCC 16's headers then use an extension that CastXML's Clang lacks.
  set(CASTXML_EXECUTABLE ${cache}/castxml CACHE FILEPATH "CastXML" FORCE)
  if(NOT EXISTS ${CASTXML_EXECUTABLE})
    file(WRITE ${CASTXML_EXECUTABLE} "#!/bin/sh\nexec castxml -D_GLIBCXX_CLANG \"$@\"\n")
    file(CHMOD ${CASTXML_EXECUTABLE} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()

  # ITKCommon's wrapping includes ITKMesh's headers, and the stock package's threader is TBB.
  set(modules ITKCommon ITKHDF5 ITKLabelMap ITKMesh ITKTBB ${segtree_image_modules})
  list(TRANSFORM modules REPLACE ".+" "-DModule_\\0=ON")
  set(options
      -S ${source} -G Ninja ${modules}
      -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
      "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
      -DBUILD_SHARED_LIBS=OFF
      -DBUILD_TESTING=OFF
      -DITK_BUILD_DEFAULT_MODULES=OFF
      -DITKGroup_Core=OFF
      -DITK_LEGACY_SILENT=ON
      -DITK_USE_SYSTEM_CASTXML=ON
      -DITK_USE_SYSTEM_SWIG=ON
      -DITK_WRAP_PYTHON=ON
      -DITK_WRAP_double=ON
      -DITK_WRAP_unsigned_short=ON
      -DTBB_DIR=${TBB_DIR})
  set(libraries_script ${PROJECT_SOURCE_DIR}/CMake/ITKQuickBuild.cmake)
  set(typedefs_script ${PROJECT_SOURCE_DIR}/CMake/ITKTypedefs.cmake)
  set(interface_generator ${PROJECT_SOURCE_DIR}/Wrapping/generate_interfaces.py)

  # The key has the scripts' contents and not their paths, so that checkouts share a tree.
  set(key "${options} ${CMAKE_CXX_COMPILER_VERSION}")
  foreach(script ${libraries_script} ${typedefs_script} ${interface_generator})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(SHA1 ${script} hash)
    string(APPEND key ${hash})
  endforeach()
  string(SHA1 key "${key}")
  string(SUBSTRING ${key} 0 12 key)
  set(tree ${cache}/itk-build-${key})

  if(NOT EXISTS ${tree}/complete)
    message(STATUS "Building ITK in ${tree}. This is done once, and takes about 10 minutes of CPU time.")
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    execute_process(
      COMMAND ${CMAKE_COMMAND} ${options} -B ${tree} -DCASTXML_EXECUTABLE=${CASTXML_EXECUTABLE}
              -DCMAKE_PROJECT_ITK_INCLUDE=${libraries_script} -DCMAKE_PROJECT_WrapITK_INCLUDE=${typedefs_script}
              -DSEGTREE_INTERFACE_GENERATOR=${interface_generator} --log-level=WARNING -Wno-author
      COMMAND_ERROR_IS_FATAL ANY)
    execute_process(
      COMMAND ${CMAKE_COMMAND} --build ${tree} --parallel ${cores} --target ITKCommonSwig ITKCommon ITKVNLInstantiation
              ITKLabelMap hdf5_cpp-static hdf5_hl-static ${segtree_image_modules} COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH ${tree}/complete)
  endif()

  # A module's build writes into ITK_DIR. Each gets a copy of the parts that change, so builds can share the rest.
  set(copy ${PROJECT_BINARY_DIR}/itk-${key})
  if(NOT EXISTS ${copy}/ITKConfig.cmake)
    file(COPY ${tree}/Wrapping/Typedefs DESTINATION ${copy}/Wrapping)
    file(COPY ${tree}/lib/cmake DESTINATION ${copy}/lib)
    file(COPY ${tree}/ITKConfigVersion.cmake ${tree}/ITKConfig.cmake DESTINATION ${copy})
  endif()
  set(ITK_DIR ${copy} CACHE PATH "ITK's build tree" FORCE)
endfunction()
