#!/usr/bin/env bash
# The core exports exactly what its headers declare, and calls nothing that prints, ends the
# program, or allocates where the allocation test cannot see it.
# Usage: symbols_test.sh NM LIBRARY HEADER...
set -euo pipefail
nm=$1 library=$2
shift 2

symbols() { "$nm" --dynamic --format=posix "$1" "$library" | sed 's/[@ ].*//' | sort; }

diff <(cat "$@" | tr '\n' ' ' | grep -oE 'SPINCUE_API [^(;#]*\(' |
  grep -oE 'spincue_\w+\($' | tr -d '(' | sort) <(symbols --defined-only)

banned='^_*(v?[fd]?printf(_chk)?|f?puts|f?putc|putchar|f?write|perror|[eE]xit|abort|assert_fail'
banned+='|realloc|posix_memalign|strdup|mmap)$'
imports=$(symbols --undefined-only)
! grep -E "$banned" <<<"$imports"
