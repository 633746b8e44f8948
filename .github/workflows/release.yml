# A tag such as v0.2.0 builds, tests and publishes that version. Started by hand, it publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  RUSTUP_TOOLCHAIN: "1.95"
  PYTHONUTF8: "1"

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component llvm-tools
      - if: runner.os == 'Linux'
        run: make wheel PGO=1
      - if: runner.os != 'Linux'
        run: |
          python -m pip install --upgrade pip
          python -m pip install --group wheel
          maturin build --profile wheel --locked --out wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: |
          python -m pip install --upgrade pip
          python -m pip install --group wheel
          maturin sdist --out wheelhouse
          python -m pip install wheelhouse/*.tar.gz
          python examples/demo.py
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$(pieceworks --version)" = "pieceworks ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with:
          name: dist-source
          path: wheelhouse/*.tar.gz
          if-no-files-found: error

  # Each wheel, on a machine that did not build it, with the oldest Python and the newest.
  test:
    needs: wheel
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: wheelhouse
      - name: With NumPy alone
        run: |
          python -m pip install wheelhouse/*.whl
          python examples/demo.py
          python tools/train.py
      - name: Tests
        env:
          # Windows cannot send itself the signal of Ctrl-C.
          CHOSEN: ${{ runner.os == 'Windows' && 'not ctrl_c' || '' }}
        run: |
          python -m pip install pytest hypothesis chess pyffish pyarrow
          python -m pytest -k "$CHOSEN" tests/chess tests/pgn/test_editing.py tests/test_exit.py \
            tests/ml/test_ml_golden.py tests/ml/test_training_golden.py tests/mahjong/test_golden.py

  publish:
    if: github.event_name == 'push'
    needs: [test, sdist]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write # trusted publishing, which needs no stored token
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
