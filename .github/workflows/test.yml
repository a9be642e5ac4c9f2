# Runs the Rust tests on each system, in the Chrome that its runner has.
name: Test

on:
  push:
    branches: ['**']
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      CARGO_INCREMENTAL: 0
    steps:
      - name: Check links out as links, on Windows too
        run: git config --global core.symlinks true
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: test-${{ matrix.runner }}-${{ hashFiles('Cargo.lock') }}
      - name: Put the runner's chromedriver on PATH
        run: echo "$CHROMEWEBDRIVER" >>"$GITHUB_PATH"
      - run: npm ci
      - run: cargo test --workspace --all-features --locked --no-run
      - run: target/debug/pith doctor
      - run: cargo test --workspace --all-features --locked --no-fail-fast
      # It builds everything twice more, which .ci/run has no time for.
      - if: runner.os == 'Linux'
        run: packaging/test-cargo --debug
