#!/usr/bin/env bash
# Unpacks Debian's Arm builds of the core's dependencies into DIRECTORY/{include,lib}.
# Installing them as a second architecture could upgrade this machine's own C library.
set -euo pipefail
prefix=$(realpath -m "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

mkdir -p lists/partial cache
options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
  -o Dir::State::lists="$work/lists" -o Dir::Cache="$work/cache")
apt-get "${options[@]}" update
apt-get "${options[@]}" download libblas3 liblapack3 libgfortran5 libcmocka0 libcmocka-dev \
  zlib1g zlib1g-dev
for package in *.deb; do dpkg-deb --extract "$package" root; done

mkdir -p "$prefix/lib"
cp -r root/usr/include "$prefix"
while read -r library; do
  name=$(basename "$library")
  cp --dereference "$library" "$prefix/lib"
  ln -sf "$name" "$prefix/lib/${name%.*}"
done < <(find root -name 'lib*.so.?')
