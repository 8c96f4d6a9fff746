#!/usr/bin/env bash
# The only step of action.yml. On Windows it runs in Git Bash.
set -euo pipefail

verdict=unjudged
temporary_directory=$(mktemp -d "${RUNNER_TEMP:?}/maester-conform.XXXXXX")

# Every failure before the program's own verdict leaves `verdict` unjudged.
write_verdict() {
  rm -rf "$temporary_directory"
  echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
  local -A exit_codes=([pass]=0 [fail]=1 [unjudged]=2)
  exit "${exit_codes[$verdict]}"
}
trap write_verdict EXIT

exit_with_error() {
  echo "::error title=maester-conform::$1"
  exit
}

# Prints the URL of the repository that the action comes from, which for a submodule is its remote.
get_repository_url() {
  if [[ -n ${ACTION_REPOSITORY:-} ]]; then
    echo "$GITHUB_SERVER_URL/$ACTION_REPOSITORY"
  elif [[ -e $GITHUB_ACTION_PATH/.git ]]; then
    git -C "$GITHUB_ACTION_PATH" remote get-url origin | sed -E 's|^git@([^:]+):|https://\1/|; s|\.git$||'
  fi
}

# Downloads the release package of the action's version, verifies its checksum, and sets ARCHIVE to its path.
download_package() {
  local version name url file
  version=$(sed -En 's/^project\(maester-conform VERSION ([0-9.]+).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
  name=maester-conform-$version-$package_suffix
  url=$(get_repository_url)/releases/download/v$version
  for file in "$name" SHA256SUMS; do
    curl --fail --silent --show-error --location --retry 3 --url "$url/$file" >"$temporary_directory/$file" ||
      exit_with_error "cannot download $file from the release v$version of the action; set the input archive"
  done
  (cd "$temporary_directory" && grep -F "$name" SHA256SUMS | sha256sum --check --quiet) ||
    exit_with_error "the checksum of $name differs from SHA256SUMS"
  ARCHIVE=$temporary_directory/$name
}

if [[ $RUNNER_OS == Windows ]]; then
  package_suffix=windows-x86_64.zip executable_name=maester-conform.exe
  extract_package() { unzip -q "$ARCHIVE" -d "$temporary_directory"; }
else
  package_suffix=linux-x86_64.tar.gz executable_name=maester-conform
  extract_package() { tar -xzf "$ARCHIVE" -C "$temporary_directory"; }
fi

if [[ -n ${ARCHIVE:-} ]] || ! program=$(command -v "$executable_name"); then
  [[ -n ${ARCHIVE:-} ]] || download_package
  extract_package || exit_with_error "cannot extract the archive; expected maester-conform-VERSION-$package_suffix"
  programs=("$temporary_directory"/*/bin/"$executable_name")
  program=${programs[0]}
fi
"$program" --version >/dev/null || exit_with_error "$executable_name does not start on this runner"

arguments=()
while IFS=$' \t\r' read -r line; do
  [[ -z $line ]] || arguments+=("$line")
done <<<"${ARGUMENTS?}"

summary=$temporary_directory/summary.md
exit_code=0
# Git Bash would rewrite each argument that looks like a POSIX path.
MSYS2_ARG_CONV_EXCL='*' "$program" "$COMMAND" --format github --report "markdown=$summary" "${arguments[@]}" ||
  exit_code=$?
# Without a report, as after --help or a crash, the exit code is not a verdict.
[[ -f $summary ]] || exit_with_error "$executable_name exited with code $exit_code and wrote no report"
cat "$summary" >>"$GITHUB_STEP_SUMMARY"
verdicts=(pass fail)
verdict=${verdicts[exit_code]:-unjudged}
