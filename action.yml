name: ModelBump
description: Find retiring LLM models and rejected requests, and open a pull request of the safe fixes.
branding:
  icon: refresh-cw
  color: orange

inputs:
  path:
    description: The folder to scan, relative to the workspace.
    default: .
  fail-within:
    description: Fail if a model in use is retired, or shuts down within this many days. Empty leaves it to the settings.
    default: ""
  fail-on-rejected:
    description: Fail if a request is certain to be rejected by its model, true or false. Empty leaves it to the settings.
    default: ""
  baseline:
    description: An earlier JSON report, relative to the workspace. Only what it lacks can fail. Empty leaves it to the settings.
    default: ""
  exclude:
    description: More paths to skip, one gitignore pattern a line.
    default: ""
  today:
    description: Judge deadlines as on this day, YYYY-MM-DD.
    default: ""
  update-registry:
    description: Refresh the model data from the public feeds first.
    default: "true"
  upload-sarif:
    description: "Upload the findings to code scanning. Needs `security-events: write`."
    default: "true"
  category:
    description: Tells this upload apart from others for the same commit.
    default: modelbump
  open-pr:
    description: >-
      On scheduled and manual runs, open a pull request of the safe fixes.
      Needs `contents: write` and `pull-requests: write`.
    default: "false"
  branch-prefix:
    description: How that pull request's branch name starts. There is at most one open for each prefix.
    default: modelbump/auto
  token:
    description: The token that lists and opens pull requests.
    default: ${{ github.token }}

outputs:
  failed:
    description: Whether `fail-within` or `fail-on-rejected` was met, as true or false.
    value: ${{ steps.scan.outputs.failed }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif-file }}
  pull-request:
    description: The address of the pull request that was opened, or was open already.
    value: ${{ steps.propose.outputs.pull-request }}

# Inputs travel in the environment, and no shell expands them. Python's -I keeps the scanned files from being imported.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install ModelBump
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home="$(mktemp -d "$RUNNER_TEMP/modelbump.XXXXXX")"
        "$PYTHON" -I -m venv "$home"
        python="$home/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$home/Scripts/python.exe"; fi
        cd "$GITHUB_ACTION_PATH"
        "$python" -I -m pip install --quiet --disable-pip-version-check --constraint constraints.txt .
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: scan
      name: Scan
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_WITHIN: ${{ inputs.fail-within }}
        INPUT_FAIL_ON_REJECTED: ${{ inputs.fail-on-rejected }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_TODAY: ${{ inputs.today }}
        INPUT_UPDATE_REGISTRY: ${{ inputs.update-registry }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_OPEN_PR: ${{ inputs.open-pr }}
      run: |
        "$PYTHON" -I -X utf8 -m modelbump_tui.action scan

    - name: Upload SARIF
      if: steps.scan.outputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        checkout_path: ${{ steps.scan.outputs.root }}
        category: ${{ inputs.category }}

    - id: propose
      name: Open a pull request
      # A refused upload does not hold the fixes back.
      if: ${{ !cancelled() && steps.scan.outputs.propose == 'true' }}
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        GH_TOKEN: ${{ inputs.token }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_TODAY: ${{ inputs.today }}
        INPUT_BRANCH_PREFIX: ${{ inputs.branch-prefix }}
      run: |
        "$PYTHON" -I -X utf8 -m modelbump_tui.action propose

    - name: Fail on what would break
      if: steps.scan.outputs.failed == 'true'
      shell: bash
      run: |
        echo "A request is rejected, or a model or API in use is retired or about to be. The job summary lists them."
        exit 1
