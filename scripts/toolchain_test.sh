#!/usr/bin/env bash
# Tests the version checks of toolchain.sh with mock programs, on a PATH without micromamba.
set -euo pipefail

build_directory=$(mktemp -d)
trap 'rm -rf "$build_directory"' EXIT
# shellcheck source=scripts/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"
mock_directory=$build_directory/bin
mkdir "$mock_directory"
ln -s "$(command -v sed)" "$(command -v sort)" "$mock_directory"
unset CXX

# Usage: expect_selection FUNCTION PROGRAM VERSION_OUTPUT EXPECTED_EXIT_CODE EXPECTED_MESSAGE_PATTERN
expect_selection() {
  printf '#!/bin/sh\necho "%s"\n' "$3" >"$mock_directory/$2"
  chmod +x "$mock_directory/$2"
  local exit_code=0 message
  message=$(PATH=$mock_directory "$1" 2>&1) || exit_code=$?
  [[ $exit_code == "$4" && $message =~ $5 ]] && return
  echo "$1 with '$3': exit code $exit_code and message '$message'; expected $4 and '$5'" >&2
  exit 1
}

expect_selection select_compiler g++ 9.5.0 2 'needs GCC 16 or later.*9\.5\.0.*micromamba'
expect_selection select_compiler g++ 15.2.0 2 'needs GCC 16 or later.*15\.2\.0.*micromamba'
expect_selection select_compiler g++ '' 2 'needs GCC 16 or later.*not installed'
expect_selection select_compiler g++ 16.1.0 0 '^$'
expect_selection select_cmake cmake 'cmake version 3.25.1' 2 'needs CMake 4\.4 or later.*3\.25\.1.*micromamba'
expect_selection select_cmake cmake 'cmake version 4.4.0' 0 '^$'
expect_selection select_cmake cmake 'cmake version 4.10.1' 0 '^$'
