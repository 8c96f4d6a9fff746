name: maester-conform
description: Checks Maester result files, and the code that writes or reads them. Reports findings as annotations and in the step summary.
inputs:
  command:
    description: The command to run, one of check, certify, readers, schema-diff and shape-diff.
    default: check
  arguments:
    description: The command's arguments, one per line. They are passed unchanged, without shell expansion.
    required: true
  archive:
    description: The path of a maester-conform package, a .tar.gz on Linux or a .zip on Windows. By default, the action uses maester-conform from PATH, or downloads the package of its own version.
    default: ""
outputs:
  verdict:
    description: pass, fail, or unjudged if an input could not be checked or the program could not be run.
    value: ${{ steps.conform.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: conform
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        ARCHIVE: ${{ inputs.archive }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
