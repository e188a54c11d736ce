name: tare check
description: Fail when MCP tool results grow, or token savings fall, against a committed baseline

inputs:
  paths:
    description: Cassettes, or folders of them, one a line
    required: true
  baseline:
    description: The file that `tare check --update` wrote
    required: true
  tolerance:
    description: The points that net saving may fall, and the percent that sizes may grow
    default: "1"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build tare
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/tare-bin/" ./cmd/tare

    # Inputs arrive as variables and are never pasted into the script, so they stay text.
    - name: Check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_TOLERANCE: ${{ inputs.tolerance }}
      run: |
        paths=()
        while IFS= read -r path; do
          path=${path%$'\r'}
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUT_PATHS"
        "$RUNNER_TEMP/tare-bin/tare" check --baseline="$INPUT_BASELINE" --tolerance="$INPUT_TOLERANCE" -- "${paths[@]}"
