# The tests on Windows and macOS, and the Windows installer. See docs/using/install.md.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: Tests on ${{ matrix.system }} ${{ matrix.pins }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows-latest
          - system: macos-latest
          - system: macos-15-intel
            pins: PySide6-Essentials==6.9.3 # what macOS 12 gets
    env:
      NUMBA_BOUNDSCHECK: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # SciPy is not needed, but numba loads it if it is there, as it is for many users.
      - run: python -m pip install --editable ".[dev]" scipy ${{ matrix.pins }}
      - run: python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadgroup

  installer:
    name: Installer
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: choco install nsis --yes --no-progress
      - run: python scripts/installer/build.py
      - name: Install it, and run a world
        run: |
          $setup = Start-Process dist\Demiurge-Setup.exe /S -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          & "$env:LOCALAPPDATA\Programs\Demiurge\bin\demiurge" run islands --seed 1 --steps 100 --png islands.png
      - uses: actions/upload-artifact@v4
        with:
          name: Demiurge-Setup
          path: dist/Demiurge-Setup.exe
          if-no-files-found: error
