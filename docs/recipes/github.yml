# Runs Maester 2.2 and the Maester 3 preview on one tenant, and then the three checks. docs/ci.md lists the secrets and
# files that the repository needs.
name: Conformance
on:
  push:
    branches: [main]
  workflow_dispatch:

jobs:
  maester:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - {major_version: "2", version: 2.2.0, artifact: old-results}
          - {major_version: "3", version: preview, artifact: test-results}
    steps:
      # Writes test-results/test-results.json, .html and .md.
      - uses: maester365/maester-action@main
        with:
          tenant_id: ${{ secrets.AZURE_TENANT_ID }}
          client_id: ${{ secrets.AZURE_CLIENT_ID }}
          maester_major_version: ${{ matrix.major_version }}
          maester_version: ${{ matrix.version }}
          artifact_upload: false
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.artifact }}
          path: test-results
          if-no-files-found: error
          retention-days: 1

  # One job per check: a failed check does not stop the others, and each stays below 50 annotations.
  conform:
    name: ${{ matrix.command }}
    needs: maester
    if: ${{ !cancelled() }}
    runs-on: ${{ matrix.runner }}
    permissions:
      actions: read
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - command: check
            runner: windows-latest
            archive: tools/maester-conform.zip
            arguments: test-results
          - command: schema-diff
            runner: ubuntu-latest
            archive: tools/maester-conform.tar.gz
            arguments: |
              released/result-2.1.schema.json
              schemas/result-2.1.schema.json
              --direction=both
          - command: readers
            runner: ubuntu-latest
            archive: tools/maester-conform.tar.gz
            arguments: |
              test-results/test-results.json
              --before=old-results/test-results.json
              --reader=convertfrom-json
              --reader=maester-import
              --reader=maester-compare
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/download-artifact@v8
        if: ${{ matrix.command != 'schema-diff' }}
        with:
          name: test-results
          path: test-results
      - uses: actions/download-artifact@v8
        if: ${{ matrix.command == 'readers' }}
        with:
          name: old-results
          path: old-results
      - uses: ./tools/maester-conform
        with:
          archive: ${{ matrix.archive }}
          command: ${{ matrix.command }}
          arguments: |
            --report=sarif=conform/report.sarif
            --report=html=conform/report.html
            ${{ matrix.arguments }}
      # The file names its category, maester-conform/COMMAND.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('conform/report.sarif') != '' }}
        with:
          sarif_file: conform/report.sarif
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: conform-${{ matrix.command }}
          path: conform
