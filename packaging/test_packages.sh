# shellcheck shell=bash
# The second half of `./dev packages`: it installs each package outside the checkout, and runs the program from there.
# It uses the functions and variables of ./dev.

max_linux_executable_size=15000000

exit_with_failure() {
  echo "$*" >&2
  exit 1
}

# Usage: run_smoke_test COMMAND..., where COMMAND starts the program. Writes to the working directory.
run_smoke_test() {
  echo "Testing: $*"
  "$@" --version
  "$@" generate --rows 200 >result.json
  "$@" reference xml result.json >result.xml
  "$@" check result.json --xml result.xml --report html=report.html
  "$@" export readers readers
  [[ -s report.html && -d readers ]] || exit_with_failure "report.html or readers was not written"
  sed -i 's/"TotalCount": 200/"TotalCount": 201/' result.json
  local exit_code=0
  "$@" check result.json >verdict.txt || exit_code=$?
  [[ $exit_code == 1 ]] || exit_with_failure "check exited with $exit_code for a wrong TotalCount; expected 1"
  grep -F '[counter]' verdict.txt
  rm -r result.* report.html readers verdict.txt
}

# Usage: require_licenses PREFIX
require_licenses() {
  [[ -s $1/share/doc/maester-conform/licenses/libicu-dev.txt ]] || exit_with_failure "$1 lacks the license texts"
}

test_linux_archive() {
  mkdir root
  tar -xzf "${package_directory:?}"/*.tar.gz -C root --strip-components=1
  require_licenses root
  rm -r root/share
  local size
  size=$(stat --format=%s root/bin/maester-conform)
  ((size <= max_linux_executable_size)) ||
    exit_with_failure "the executable has $size bytes; expected at most $max_linux_executable_size"
  (cd root && run_smoke_test unshare --map-root-user --root=. /bin/maester-conform)
}

test_debian_package() {
  run_as_root dpkg --install "$package_directory"/*.deb >/dev/null
  run_smoke_test /usr/bin/maester-conform
  run_as_root dpkg --remove maester-conform >/dev/null
}

test_build_from_git_url() {
  # A temporary repository with the working tree, so that uncommitted changes are tested too.
  local git=(git --git-dir=origin --work-tree="${source_directory:?}" -c user.name=test -c user.email=test@localhost)
  git init --quiet --bare origin
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --message 'Working tree'
  git clone --quiet "file://$PWD/origin" clone
  # These options only make the build quicker.
  clone/dev build -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF &>build.log ||
    exit_with_failure "$(<build.log)"
  cmake --install clone/build --prefix prefix >/dev/null
  rm -rf clone origin
  run_smoke_test prefix/bin/maester-conform
}

# Usage: require_system_imports EXECUTABLE
require_system_imports() {
  local imports
  imports=$(x86_64-w64-mingw32-objdump --private-headers "$1" | sed -n 's/^\tDLL Name: //p')
  if grep -viE '^(api-ms-win-[a-z0-9-]+|advapi32|iphlpapi|kernel32|user32|userenv|ws2_32)\.dll$' <<<"$imports"; then
    exit_with_failure "$1 imports the DLLs above, which are not part of Windows"
  fi
}

test_windows_archive() {
  build_targets "${build_directory:?}" conform-tests
  cmake -E tar xf "$package_directory"/*.zip
  mv maester-conform-*-windows-* windows
  require_licenses windows
  require_system_imports windows/bin/maester-conform.exe
  run_with_wine "$source_directory/packaging/windows/run-tests" "$PWD/windows/bin/maester-conform.exe" "$build_directory"
}

# Usage: test_packages, in an empty directory.
test_packages() {
  (cd "$package_directory" && sha256sum --check SHA256SUMS)
  test_linux_archive
  test_debian_package
  run_powershell "$source_directory/packaging/Test-Module.ps1" -Package "$package_directory"/*.nupkg &
  local module_test_pid=$!
  test_windows_archive
  wait "$module_test_pid"
}
