# Gets ITK's source: from ITK_SOURCE_DIR if that is set, else from Debian's archive if apt has a mirror of it, else from
# ITK's repository. A download must match its SHA-256.

set(segtree_itk_version 5.4.7)
# From Debian's signed index of source packages.
set(segtree_itk_debian_sha256 339134599f7b7c3cbeed8f5e2a59d0a218ec7e93c5c6a08f347fce73ba85f03c)
# From the recipe of conda-forge's libitk.
set(segtree_itk_upstream_sha256 c953ad7957c481dbb17cfebf03fc61e5252b2be7ccf6757d1234b48ac99914f8)

# Downloads `url` to `path`. Leaves no file if the download fails, and stops if the file does not match `expected_sha256`.
function(segtree_download_verified url expected_sha256 path)
  file(DOWNLOAD ${url} ${path} STATUS status INACTIVITY_TIMEOUT 120)
  if(NOT status MATCHES "^0;")
    message(STATUS "Cannot download ${url}: ${status}")
    file(REMOVE ${path})
    return()
  endif()
  file(SHA256 ${path} sha256)
  if(NOT sha256 STREQUAL expected_sha256)
    message(FATAL_ERROR "${url} has SHA-256 ${sha256}; expected ${expected_sha256}")
  endif()
endfunction()

function(segtree_download_itk archive)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)" OUTPUT_VARIABLE mirrors ERROR_QUIET)
  if(mirrors MATCHES "(https?://[^\n]*/debian)/\n")
    segtree_download_verified(${CMAKE_MATCH_1}/pool/main/i/insighttoolkit5/insighttoolkit5_${segtree_itk_version}.orig.tar.xz
                              ${segtree_itk_debian_sha256} ${archive})
  endif()
  if(NOT EXISTS ${archive})
    segtree_download_verified(https://github.com/InsightSoftwareConsortium/ITK/archive/v${segtree_itk_version}.tar.gz
                              ${segtree_itk_upstream_sha256} ${archive})
  endif()
  if(NOT EXISTS ${archive})
    message(FATAL_ERROR "Cannot download ITK ${segtree_itk_version}. Set ITK_SOURCE_DIR to a directory with its source.")
  endif()
endfunction()

# Sets the variable `result` to the source directory. A download is kept in the directory `cache`.
function(segtree_get_itk_source cache result)
  if(NOT "$ENV{ITK_SOURCE_DIR}" STREQUAL "")
    if(NOT EXISTS $ENV{ITK_SOURCE_DIR}/CMake/itkVersion.cmake)
      message(FATAL_ERROR "ITK_SOURCE_DIR is $ENV{ITK_SOURCE_DIR}, which does not hold ITK's source")
    endif()
    file(REAL_PATH $ENV{ITK_SOURCE_DIR} ${result})
    return(PROPAGATE ${result})
  endif()

  set(${result} ${cache}/itk-${segtree_itk_version})
  if(NOT EXISTS ${${result}})
    message(STATUS "Downloading ITK ${segtree_itk_version}")
    set(download ${cache}/download)
    file(REMOVE_RECURSE ${download})
    segtree_download_itk(${download}/archive)
    file(ARCHIVE_EXTRACT INPUT ${download}/archive DESTINATION ${download}/source)
    file(GLOB root ${download}/source/*)
    file(REMOVE_RECURSE ${root}/.ExternalData)
    file(RENAME ${root} ${${result}})
    file(REMOVE_RECURSE ${download})
  endif()
  return(PROPAGATE ${result})
endfunction()
