# shellcheck shell=bash
# Functions that find or install the programs that ./dev needs. The caller sets build_directory.

conda_directory=${build_directory:?}/conda
source_package_directory=$build_directory/sources
min_gcc_version=16
min_cmake_version=4.4

run_as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Usage: install_debian_packages PACKAGE...
install_debian_packages() {
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  run_as_root apt-get update -qq >&2
  run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints a deb-src entry for each repository of the distribution that apt is configured with.
list_source_repositories() {
  local distribution
  distribution=$(sed -n 's/^ID=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt-get substitutes the fields.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
    "Origin: ${distribution^}" | sort --unique
}

# Usage: download_source_packages PACKAGE...
# Unpacks each into source_package_directory/PACKAGE. It uses its own package lists, so apt's configuration is unchanged.
download_source_packages() {
  local missing=() package
  for package in "$@"; do
    [[ -d $source_package_directory/$package ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Downloading the source of ${missing[*]} into $source_package_directory" >&2
  install_debian_packages dpkg-dev
  [[ -n $(list_source_repositories) ]] || run_as_root apt-get update -qq >&2
  local download_directory=$source_package_directory/download
  rm -rf "$download_directory"
  mkdir -p "$download_directory/lists/partial"
  list_source_repositories >"$download_directory/sources.list"
  local apt_get=(apt-get -qq -o "Dir::Etc::SourceList=$download_directory/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$download_directory/lists" -o "Dir::Cache=$download_directory")
  "${apt_get[@]}" update >&2
  (cd "$download_directory" && "${apt_get[@]}" source --only-source --download-only "${missing[@]}" >&2)
  for package in "${missing[@]}"; do
    # apt-get has verified the files.
    dpkg-source -q --no-check --no-copy --extract "$download_directory/${package}_"*.dsc "$download_directory/$package" >&2
    mv "$download_directory/$package" "$source_package_directory"
  done
  rm -rf "$download_directory"
}

# Usage: has_commands NAME...
has_commands() { hash "$@" 2>/dev/null; }

# Usage: require_micromamba REQUIREMENT. Without micromamba, tells the user to install REQUIREMENT and exits with code 2.
require_micromamba() {
  has_commands micromamba && return
  echo "./dev needs $1. Install that, or install micromamba so that ./dev gets it from conda-forge." >&2
  exit 2
}

# Usage: create_conda_environment NAME PACKAGE...
create_conda_environment() {
  echo "Installing ${*:2} into $conda_directory/$1" >&2
  micromamba create --quiet --yes --prefix "$conda_directory/$1" --override-channels --channel conda-forge "${@:2}" >&2
}

# Usage: is_version_at_least ACTUAL MINIMUM
is_version_at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# Usage: get_compiler_version COMMAND. Like get_cmake_version, it prints nothing if COMMAND does not exist.
get_compiler_version() { "$1" -dumpfullversion -dumpversion 2>/dev/null || true; }
get_cmake_version() { "$1" --version 2>/dev/null | sed -n 's/^cmake version //p' || true; }

# Exports CXX as the absolute path of a supported compiler: $CXX or g++ if that is recent enough, else conda-forge's.
select_compiler() {
  local compiler=${CXX:-g++} wrapper=$conda_directory/gcc/bin/g++ version architecture
  version=$(get_compiler_version "$compiler")
  if ! is_version_at_least "$version" $min_gcc_version; then
    if ! is_version_at_least "$(get_compiler_version "$wrapper")" $min_gcc_version; then
      require_micromamba "GCC $min_gcc_version or later, as g++ or in CXX (version of $compiler: ${version:-not installed})"
      architecture=$(uname -m)
      create_conda_environment gcc "gxx_impl_linux-${architecture/x86_64/64}=$min_gcc_version"
      # The compiler's specs add its own directory to every RPATH, which must not reach the packages.
      sed -i 's/%{!static:-rpath [^}]*}//' "$conda_directory"/gcc/lib/gcc/*/*/specs
      # These options select Debian's headers and libraries, with its multiarch directories, instead of conda-forge's.
      printf '#!/usr/bin/env bash\nexec %q --sysroot=/ -idirafter /usr/include/%s -B/usr/lib/%s "$@"\n' \
        "${wrapper%/*}/$architecture-conda-linux-gnu-g++" "$architecture-linux-gnu" "$architecture-linux-gnu" >"$wrapper"
      chmod +x "$wrapper"
    fi
    compiler=$wrapper
  fi
  CXX=$(command -v "$compiler")
  export CXX
}

# Makes cmake, ctest and cpack on PATH a supported version.
select_cmake() {
  local version
  version=$(get_cmake_version cmake)
  is_version_at_least "$version" $min_cmake_version && return
  # Only these three programs go on PATH: the environment also has its own openssl, bzip2 and others.
  local link_directory=$conda_directory/cmake/links
  if ! is_version_at_least "$(get_cmake_version "$link_directory/cmake")" $min_cmake_version; then
    require_micromamba "CMake $min_cmake_version or later on PATH (version of cmake: ${version:-not installed})"
    create_conda_environment cmake "cmake=$min_cmake_version"
    mkdir -p "$link_directory"
    ln -sf ../bin/{cmake,ctest,cpack} "$link_directory"
  fi
  PATH=$link_directory:$PATH
}

# Puts the MinGW-w64 compiler on PATH. Debian 12 has only GCC 12 for Windows.
select_cross_compiler() {
  PATH=$PATH:$conda_directory/windows/bin
  is_version_at_least "$(get_compiler_version x86_64-w64-mingw32-g++)" 15 && return
  require_micromamba "GCC 15 or later for Windows with UCRT, as x86_64-w64-mingw32-g++"
  create_conda_environment windows gxx_impl_win-64=15.2
}

# Prints the option that makes clang use the standard library of $CXX.
get_clang_gcc_option() { echo "--gcc-install-dir=$(dirname "$("$CXX" -print-libgcc-file-name)")"; }

# Prints the directory of the shared libstdc++ and sanitizer runtimes of $CXX.
get_runtime_directory() { dirname "$(realpath "$("$CXX" -print-file-name=libasan.so)")"; }

# Debian packages neither program. Without them and without micromamba, the tests that need them are skipped.
select_test_tools() {
  PATH=$PATH:$conda_directory/test/bin
  if has_commands micromamba && ! has_commands pwsh actionlint; then
    create_conda_environment test powershell actionlint
  fi
}

# Debian 12 has no ruff, and only mypy 1.0.
select_python_linters() {
  PATH=$PATH:$conda_directory/lint/bin
  has_commands ruff mypy && return
  require_micromamba "ruff and mypy on PATH"
  create_conda_environment lint ruff=0.16 mypy=2.3
}
