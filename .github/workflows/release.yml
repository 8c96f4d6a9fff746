name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The package tests create user and network namespaces.
      options: --privileged
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Require the tag to name the project's version
        run: grep -F "project(maester-conform VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: ./dev test
      - run: ./dev packages
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: build/packages
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --verify-tag --notes 'See CHANGELOG.md.'
        env:
          GH_TOKEN: ${{ github.token }}
