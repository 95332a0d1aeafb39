# Included by the WrapITK project inside ITK's own. It limits the SWIG typedefs to the submodules of ITKCommon whose types
# are in this module's wrapped signatures. For any other ITK type, igenerator warns "ITK type not wrapped".

set(submodules
    itkFixedArray
    ITKCommonBase
    itkImageRegion
    itkImage
    itkVectorImage
    itkImageSourceCommon
    itkImageSource
    itkImageToImageFilterCommon
    itkImageToImageFilterA
    itkImageToImageFilterB)

# ITK wraps each .wrap file that it finds, so it is given a directory with only these. CMake must know its parent.
set(directory ${ITKCommon_BINARY_DIR})
list(TRANSFORM submodules REPLACE ".+" "${ITKCommon_SOURCE_DIR}/wrapping/\\0.wrap" OUTPUT_VARIABLE files)
file(COPY ${files} DESTINATION ${directory}/wrapping)
file(CONFIGURE OUTPUT ${directory}/wrapping/CMakeLists.txt CONTENT [[
itk_wrap_module(ITKCommon)
set(WRAPPER_SUBMODULE_ORDER @submodules@)
list(PREPEND IGENERATOR "@SEGTREE_INTERFACE_GENERATOR@")
itk_auto_load_and_end_wrap_submodules()
]] @ONLY)
set(ITKCommon_SOURCE_DIR ${directory})

foreach(module IN LISTS ITK_CONFIG_MODULES_ENABLED)
  if(NOT module STREQUAL ITKCommon)
    set(${module}_SOURCE_DIR NOTFOUND)
  endif()
endforeach()
