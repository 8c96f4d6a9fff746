# shellcheck shell=bash
# The first half of `./dev packages`. It uses the functions and variables of ./dev.

package_directory=${build_directory:?}/packages
windows_build_directory=$build_directory/windows

# Usage: run_offline COMMAND... PowerShell and Wine contact the internet by default.
run_offline() { POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off unshare --map-root-user --net "$@"; }

# Usage: run_powershell SCRIPT ARGUMENT...
run_powershell() { run_offline pwsh -NoProfile -File "$@"; }

# Usage: run_with_wine COMMAND...
run_with_wine() {
  install_debian_packages wine wine64
  run_offline "${source_directory:?}/packaging/windows/with-wine" "$@"
}

build_windows_executable() {
  local dependency_directory=$build_directory/windows-dependencies
  local options=(--toolchain "${source_directory:?}/packaging/windows/toolchain.cmake"
    -DCONFORM_SOURCE_PACKAGES="${source_package_directory:?}")
  select_cross_compiler
  # RE2 generates its tables from unicode-data. mingw-w64-common has the license of the compiler's runtime.
  install_debian_packages make python3 unicode-data mingw-w64-common
  download_source_packages expat icu libb64 libmd libuv1 pugixml rapidcheck re2 zlib
  configure_build "$dependency_directory" -S "$source_directory/packaging/windows/dependencies" "${options[@]}" \
    --install-prefix "$dependency_directory/prefix"
  build_targets "$dependency_directory" install
  configure_build "$windows_build_directory" -S "$source_directory" "${options[@]}" -DBUILD_TESTING=OFF \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_PREFIX_PATH="$dependency_directory/prefix"
  build_targets "$windows_build_directory" maester-conform
}

# Usage: build_module DIRECTORY. Builds the PowerShell package from the two archives, which it extracts into DIRECTORY.
build_module() {
  select_test_tools
  has_commands pwsh || require_micromamba "PowerShell 7, as pwsh"
  (cd "$1" && cmake -E tar xf "$package_directory"/*.tar.gz && cmake -E tar xf "$package_directory"/*.zip)
  mkdir "$1/licenses"
  cp "$1"/*-windows-*/share/doc/maester-conform/licenses/* "$1/licenses"
  cp "$1"/*-linux-*/share/doc/maester-conform/licenses/* "$1/licenses"
  local version
  version=$("$build_directory/maester-conform" --version)
  run_powershell "$source_directory/packaging/Build-Module.ps1" -Version "${version##* }" \
    -LinuxExecutable "$1"/*-linux-*/bin/maester-conform -WindowsExecutable "$1"/*-windows-*/bin/maester-conform.exe \
    -LicenseDirectory "$1/licenses" -OutputDirectory "$package_directory"
}

build_packages() {
  build_targets "$build_directory" maester-conform
  build_windows_executable
  local staging_directory=$build_directory/staging directory
  rm -rf "$package_directory" "$staging_directory"
  mkdir "$package_directory" "$staging_directory"
  install_debian_packages file
  for directory in "$build_directory" "$windows_build_directory"; do
    cpack --config "$directory/CPackConfig.cmake" -B "$staging_directory" >/dev/null
  done
  mv "$staging_directory"/*.{deb,tar.gz,zip} "$package_directory"
  build_module "$staging_directory"
  rm -r "$staging_directory"
  (cd "$package_directory" && sha256sum -- *.{deb,nupkg,tar.gz,zip} >SHA256SUMS)
}
