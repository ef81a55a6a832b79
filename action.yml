name: passflow lint
description: Check the pass pipeline of CANN PyPTO, and annotate what a pull request introduces.

inputs:
  path:
    description: The PyPTO checkout. Annotations find their lines only if it is in the workflow's own repository.
    default: .
  base:
    description: Report only what is new since the merge base with this revision. Empty lints the whole tree.
    default: ${{ github.event.pull_request.base.sha }}
  strict:
    description: Fail on warnings too, inferred ones included (true or false).
    default: "false"
  lang:
    description: The language of the findings (en or zh).
    default: en
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
  python-version:
    description: The Python that runs passflow, 3.11 or later.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # -I keeps the analysed tree, which is the current folder, off Python's import path.
    - name: Install passflow
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/passflow"
        "$RUNNER_TEMP/passflow/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Lint
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        PR_BASE: ${{ github.event.pull_request.base.sha }}
        PR_HEAD: ${{ github.event.pull_request.head.sha }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_LANG: ${{ inputs.lang }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        lint=("$RUNNER_TEMP/passflow/bin/passflow" lint "--repo=$INPUT_PATH" "--lang=$INPUT_LANG")
        # The event's base can be older than what is checked out, which then holds others' commits.
        if [ -n "$INPUT_BASE" ] && [ "$INPUT_BASE" = "${PR_BASE:-}" ]; then
          commit() { git -C "$INPUT_PATH" rev-parse --quiet --verify "$1^{commit}"; }
          if merged=$(commit HEAD^2) && [ "$merged" = "${PR_HEAD:-}" ]; then
            INPUT_BASE=$(commit HEAD^1)
          elif target=$(commit "refs/remotes/origin/${GITHUB_BASE_REF:-}"); then
            INPUT_BASE=$target
          fi
        fi
        if [ -n "$INPUT_BASE" ]; then
          lint+=("--base=$INPUT_BASE")
        fi
        case "$INPUT_STRICT" in
          true) lint+=(--strict) ;;
          false) ;;
          *) echo "::error::The input strict must be true or false."; exit 2 ;;
        esac
        status=0
        if [ -n "$INPUT_SARIF_FILE" ]; then
          "${lint[@]}" --format=sarif "--output=$INPUT_SARIF_FILE" || status=$?
        fi
        "${lint[@]}" --format=github
        exit "$status"
