name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.11" }
          - { os: ubuntu-24.04-arm, python: "3.14" }
          - { os: macos-15, python: "3.13" }
          - { os: windows-2025, python: "3.12" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Let the tests use user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test
        if: runner.os != 'Windows'
        run: |
          scripts/test
          .venv/bin/pytest -m installs tests/scripts
      - name: Test on Windows
        if: runner.os == 'Windows'
        run: |
          python scripts/install
          python scripts/uv pip install --python .venv --editable '.[dev,models]'
          grep -v '^#' tests/windows.txt | xargs .venv/Scripts/pytest
          .venv/Scripts/pytest -m installs tests/scripts
      - name: Lint
        if: matrix.os == 'ubuntu-24.04'
        run: |
          source .venv/bin/activate
          ruff check
          ruff format --check
          mypy
          lint-imports --no-cache

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: scripts/release
      - name: Check that the tag is the version
        run: ls "dist/findfn-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Attach the files to the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
