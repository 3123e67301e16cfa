#!/usr/bin/env bash
# Runs the main job from outside the checkout, in each named way of getting spincue.
# Usage: run.sh BUILD_DIRECTORY WAY...    Each way is the function try_WAY below.
# The workspaces leave out the command, which takes minutes to compile, unless APPS=ON.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
shift
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
apps=${APPS:-OFF}
workspace_options=(-DBUILD_TESTING=OFF -DSPINCUE_BUILD_APPS="$apps" -DSPINCUE_BUILD_EXTRAS=OFF)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# Debian's ROS tools need Debian's Python, and catkin_make needs make.
export PATH=/usr/bin:$PATH CMAKE_GENERATOR='Unix Makefiles' MAKEFLAGS=-j$jobs

copy_sources() {
  mkdir -p "$1"
  git -C "$root" ls-files -z | tar -C "$root" --null --files-from - -c | tar -C "$1" -x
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

try_moved_prefix() {
  cmake --install "$build" --prefix first >/dev/null
  mv first moved
  local version
  version=$(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --modversion spincue)
  grep -q "<version>$version</version>" moved/share/spincue/package.xml
  readelf --dynamic moved/lib/libspincue.so | grep "soname: \[libspincue.so.${version%.*}\]"
  ldd moved/bin/spincue | grep "libspincue.* => $PWD/moved/"
  run_command moved/bin/spincue
  build_consumer -DCMAKE_PREFIX_PATH="$PWD/moved"
  run_programs consumer-build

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
  copy_sources repository
  git -C repository init --quiet --initial-branch main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@spincue.invalid commit --quiet -m Snapshot
  build_consumer -DSPINCUE_GIT_URL="file://$PWD/repository"
  run_programs consumer-build
}

try_colcon() {
  make_workspace
  ROS_VERSION=2 colcon build --cmake-args "${workspace_options[@]}"
  run_programs build/consumer
  [[ $apps == OFF ]] || run_command install/spincue/bin/spincue
}

try_catkin_make() {
  make_workspace
  ROS_VERSION=1 catkin_make install "${workspace_options[@]}"
  run_programs devel/lib/consumer
  [[ $apps == OFF ]] || run_command devel/bin/spincue
}

try_catkin_build() {
  make_workspace
  ROS_VERSION=1 catkin build --no-status --jobs "$jobs" --cmake-args "${workspace_options[@]}"
  run_programs devel/lib/consumer
  [[ $apps == OFF ]] || run_command devel/bin/spincue
}

for way in "$@"; do
  mkdir "$top/$way"
  (
    cd "$top/$way"
    "try_$way"
  )
  echo "== $way works"
done
