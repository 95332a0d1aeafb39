#!/usr/bin/env bash
# Installs the committed project in each documented way, outside the checkout. Run it as `./run test-install [CHECK...]`.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cores=$(getconf _NPROCESSORS_ONLN)

# Runs a command with no conda environment in reach.
plain() {
  env -u CONDA_PREFIX -u CMAKE_PREFIX_PATH -u LD_LIBRARY_PATH PATH=/usr/local/bin:/usr/bin:/bin "$@"
}

# with NAME COMMAND...
with() {
  PATH=$root/.env/$1/bin:$PATH CMAKE_PREFIX_PATH=$root/.env/$1 CMAKE_GENERATOR=Ninja "${@:2}"
}

use_python_package() {
  if plain ldd "$1"/lib/python*/site-packages/{itk/_SegmentationTrees*.so,itk_segmentationtrees/segtree} | grep "$root"; then
    echo "the package loads libraries from the checkout" >&2
    exit 1
  fi
  "$root/build/bin/MakeDemoImages" picture.png volume.nii.gz
  plain "$1/bin/python" "$root/Examples/SegmentInOneCall.py" picture.png labels.png
  plain "$1/bin/python" "$root/Examples/UseOwnBoundaries.py" volume.nii.gz labels.nii.gz
  plain "$1/bin/segtree" segment volume.nii.gz -o labels.nii.gz
}

# build_and_test ENVIRONMENT SOURCE BUILD [OPTION...]
build_and_test() {
  with "$1" cmake -S "$2" -B "$3" -DCMAKE_BUILD_TYPE=Release --log-level=WARNING "${@:4}"
  with "$1" cmake --build "$3" --parallel "$cores"
  with "$1" ctest --test-dir "$3" --output-on-failure --no-tests=error
}

wheel() {
  plain python3 -m venv from-wheel
  plain from-wheel/bin/pip install --quiet "$root"/dist/*.whl
  use_python_package from-wheel
}

pip_from_git() {
  plain python3 -m venv from-git
  with wheel from-git/bin/pip install --quiet "git+file://$root"
  use_python_package from-git
}

fetch_content() {
  CC=gcc CXX=g++ build_and_test build "$root/Examples" fetched "-DSegmentationTrees_GIT_REPOSITORY=file://$root"
}

# Builds the module inside a copy of ITK's source, then once more against that build tree, and uses each.
itk_module() {
  local options=(-DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF --log-level=WARNING -Wno-author)
  cp -r "${ITK_SOURCE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/segmentationtrees/itk-5.4.7}" itk
  cp "$root/CMake/SegmentationTrees.remote.cmake" itk/Modules/Remote
  with wheel cmake -S itk -B itk-build "${options[@]}" -DITK_BUILD_DEFAULT_MODULES=OFF -DITKGroup_Core=OFF \
    -DModule_ITKHDF5=ON -DModule_SegmentationTrees=ON "-DModule_SegmentationTrees_GIT_REPOSITORY=file://$root"
  with wheel cmake --build itk-build --parallel "$cores"
  build_and_test wheel "$root/Testing/Install" of-remote "-DITK_DIR=$scratch/itk-build"

  with wheel cmake itk-build -DModule_ITKCommon=ON -DModule_SegmentationTrees=OFF --log-level=WARNING
  with wheel cmake -S "$root" -B external "${options[@]}" "-DITK_DIR=$scratch/itk-build" \
    -DSegmentationTrees_BUILD_COMMAND=OFF
  with wheel cmake --build external --parallel "$cores"
  build_and_test wheel "$root/Testing/Install" of-external "-DITK_DIR=$scratch/itk-build"
}

(($# > 0)) || set -- wheel pip_from_git fetch_content itk_module
for check; do
  "$check"
  echo "Passed: $check"
done
