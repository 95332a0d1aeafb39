# Installs into the wheel the command, and the shared libraries that the command and the extension need.

set(destination DESTINATION itk_segmentationtrees COMPONENT PythonWheelRuntimeLibraries)
set_target_properties(segtree PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(SegmentationTreesPython PROPERTIES INSTALL_RPATH $ORIGIN/../itk_segmentationtrees)
install(TARGETS segtree RUNTIME ${destination})

# A wheel cannot hold symbolic links, so each library is installed under its SONAME.
find_package(hwy REQUIRED)
foreach(library hwy::hwy hwy::hwy_contrib pugixml::shared TBB::tbb)
  install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}> ${destination})
endforeach()

if(SegmentationTrees_USE_ONNXRUNTIME)
  # The library comes from the onnxruntime wheel, which runs on older systems than conda-forge's build.
  execute_process(COMMAND ${Python3_EXECUTABLE} -c "import onnxruntime; print(*onnxruntime.__path__, end='')"
                  OUTPUT_VARIABLE package COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB library ${package}/capi/libonnxruntime.so.* ${package}/capi/libonnxruntime.*.dylib)
  set_target_properties(onnxruntime::onnxruntime PROPERTIES IMPORTED_LOCATION_RELEASE ${library})
  install(FILES ${library} RENAME $<TARGET_SONAME_FILE_NAME:onnxruntime::onnxruntime> ${destination})
  foreach(notice LICENSE ThirdPartyNotices.txt)
    install(FILES ${package}/${notice} RENAME onnxruntime-${notice} ${destination})
  endforeach()
  install(FILES Modules/Weights/networks/fetch.py Modules/Weights/networks/photo-large.partial.onnx ${destination})
endif()
