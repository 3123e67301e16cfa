#!/usr/bin/env bash
# Compiles each ```c and ```cpp block of the given Markdown files on its own.
# A block with `int main(` is a whole file. Any other is #include lines and statements, which go
# into a function and may use the names in prelude.h.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

awk -v work="$work" '
  language && /^ *```/ {
    file = work "/" page start "." language
    if (whole ~ /int main\(/) {
      printf "#line %d \"%s\"\n%s", start, FILENAME, whole > file
    } else {
      printf "%s#include \"prelude.h\"\nvoid block(void) {\n#line %d \"%s\"\n%s}\n",
             includes, start, FILENAME, statements > file
    }
    close(file)
    language = ""
    next
  }
  language {
    whole = whole $0 "\n"
    if (/^ *#include/) { includes = includes $0 "\n"; $0 = "" }
    statements = statements $0 "\n"
  }
  /^ *```(c|cpp)$/ {
    language = /cpp/ ? "cpp" : "c"
    start = FNR + 1
    whole = includes = statements = ""
    page = FILENAME "-"
    gsub("/", "-", page)
  }
' "$@"

# In the oldest dialects that the public headers serve.
flags=(-fsyntax-only -Wall -Wextra -Werror -Wno-unused -I"$root/test/docs" -I"$root/c_core/include")
read -ra pcl_flags < <(pkg-config --cflags pcl_common | sed 's/-I/-isystem/g')
blocks=("$work"/*)
[[ -e ${blocks[0]} ]]
find "$work" -name '*.c' -print0 | xargs -0 -r -n1 cc -std=c11 -fopenmp "${flags[@]}"
find "$work" -name '*.cpp' -print0 | xargs -0 -r -n1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  c++ -std=c++14 "${flags[@]}" -I"$root/pcl_wrapper/include" "${pcl_flags[@]}"
echo "${#blocks[@]} blocks compile"
