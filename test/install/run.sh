#!/usr/bin/env bash
# Runs the main job from outside the checkout, in each named way of getting spincue.
# Usage: run.sh BUILD_DIRECTORY WAY...    Each way is the function try_WAY below.
# The workspaces leave out the command, which takes minutes to compile, unless APPS=ON.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath --canonicalize-missing "$1")
shift
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
apps=${APPS:-OFF}
workspace_options=(-DBUILD_TESTING=OFF -DSPINCUE_BUILD_APPS="$apps" -DSPINCUE_BUILD_EXTRAS=OFF)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# Debian's ROS tools need Debian's Python, and catkin_make needs make.
mkdir "$top/bin"
ln -s /usr/bin/python3 "$top/bin"
export PATH=$top/bin:$PATH CMAKE_GENERATOR='Unix Makefiles' MAKEFLAGS=-j$jobs
# Copies of the sources then share what they compile.
export CCACHE_BASEDIR=${top%/*}

copy_sources() {
  mkdir -p "$1"
  git -C "$root" ls-files -z | tar -C "$root" --null --files-from - -c | tar -C "$1" -x
}

make_repository() {
  copy_sources repository
  git -C repository init --quiet --initial-branch main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@spincue.invalid commit --quiet -m Snapshot
}

make_workspace() {
  copy_sources src/spincue
  cp -r "$root/test/install/consumer" src/
  mv src/consumer/package.xml{.in,}
}

# Usage: run_programs DIRECTORY
run_programs() {
  "$1/find_with_core"
  "$1/find_with_pcl"
}

build_consumer() {
  cp -r "$root/test/install/consumer" .
  cmake -S consumer -B consumer-build "$@"
  cmake --build consumer-build
}

# The command finds the demo's parts in the demo's files, and can load its module.
run_command() {
  "$1" demo -o demo >/dev/null
  "$1" find -m demo/fitting.ply demo/scan.pcd | grep '3 instances found'
  "$1" find -m demo/fitting.cue demo/scan.pcd --pipeline pcl
}

# The manual's first C++ example, in a project that follows the manual and enables only C++.
# Usage: run_first_example PREFIX
run_first_example() {
  mkdir first_example
  first_block() { awk -v mark="\`\`\`$1" '$0 == mark { on = 1; next } on && /^```/ { exit } on' "$2"; }
  {
    printf 'cmake_minimum_required(VERSION 4.4)\nproject(x CXX)\nadd_executable(my_program main.cpp)\n'
    first_block cmake "$root/docs/installing.md"
  } >first_example/CMakeLists.txt
  first_block cpp "$root/docs/pcl-classes.md" |
    awk '/^#include/ { print; next } { body = body $0 "\n" } END { print "int main() {\n" body "}" }' \
      >first_example/main.cpp
  cmake -S first_example -B first_example/build -DCMAKE_PREFIX_PATH="$1"
  cmake --build first_example/build
  cp demo/fitting.ply bracket.ply
  first_example/build/my_program
  [[ -s bracket.cue ]]
}

try_moved_prefix() {
  cmake --install "$build" --prefix first >/dev/null
  mv first moved
  local version
  version=$(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --modversion spincue)
  grep -q "<version>$version</version>" moved/share/spincue/package.xml
  readelf --dynamic moved/lib/libspincue.so | grep "soname: \[libspincue.so.${version%%.*}\]"
  ldd moved/bin/spincue | grep "libspincue.* => $PWD/moved/"
  run_command moved/bin/spincue
  build_consumer -DCMAKE_PREFIX_PATH="$PWD/moved"
  run_programs consumer-build
  run_first_example "$PWD/moved"

  local flags
  read -ra flags < <(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs spincue)
  cc consumer/find_with_core.c "${flags[@]}" -lm -o with_pkg_config
  LD_LIBRARY_PATH=moved/lib ./with_pkg_config
}

# It is unpacked rather than installed, to leave this machine as it is.
try_deb() {
  cpack --config "$build/CPackConfig.cmake" -B .
  apt-get install --simulate ./spincue_*.deb >/dev/null
  dpkg-deb --field spincue_*.deb Depends | grep libpcl-
  dpkg-deb --extract spincue_*.deb root
  run_command root/usr/bin/spincue
  build_consumer -DCMAKE_PREFIX_PATH="$PWD/root/usr" -DWITH_PCL=OFF
  consumer-build/find_with_core
}

try_core_alone() {
  cp -r "$root/c_core" .
  export CXX=/bin/false
  cmake -S c_core -B core-build -DBUILD_TESTING=OFF
  cmake --build core-build
  cmake --install core-build --prefix prefix
  build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix" -DWITH_PCL=OFF
  consumer-build/find_with_core
}

try_fetch_content() {
  make_repository
  build_consumer -DSPINCUE_GIT_URL="file://$PWD/repository"
  run_programs consumer-build
}

try_colcon() {
  make_workspace
  ROS_VERSION=2 colcon build --cmake-args "${workspace_options[@]}"
  run_programs build/consumer
  [[ $apps == OFF ]] || run_command install/spincue/bin/spincue
}

# catkin's own files ask for a CMake that version 4 no longer imitates.
in_ros_1() { ROS_VERSION=1 CMAKE_POLICY_VERSION_MINIMUM=3.5 "$@"; }

try_catkin_make() {
  make_workspace
  in_ros_1 catkin_make install "${workspace_options[@]}"
  run_programs devel/lib/consumer
  [[ $apps == OFF ]] || run_command devel/bin/spincue
}

try_catkin_build() {
  make_workspace
  in_ros_1 catkin build --no-status --jobs "$jobs" --cmake-args "${workspace_options[@]}"
  run_programs devel/lib/consumer
  [[ $apps == OFF ]] || run_command devel/bin/spincue
}

# These use Debian's NumPy, pybind11 and setuptools, and so need no package index.
pip_offline() { venv/bin/python -m pip "$1" --no-index --no-deps --no-build-isolation "${@:2}"; }

make_venv() {
  python3 -m venv --system-site-packages --without-pip venv
  cp -r "$root/test/python" tests
}

try_wheel() {
  make_venv
  copy_sources sources
  pip_offline wheel ./sources
  rm -r sources
  pip_offline install spincue-*.whl
  venv/bin/python -m pytest -q tests
}

try_pip_from_git() {
  make_venv
  make_repository
  pip_offline install "git+file://$PWD/repository"
  venv/bin/python -m pytest -q tests -k finds_and_describes
}

for way in "$@"; do
  mkdir "$top/$way"
  (
    cd "$top/$way"
    "try_$way"
  )
  echo "== $way works"
done
