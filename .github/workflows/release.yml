# Builds, tries and packs pith for each platform. A version tag also makes a draft release.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs the glibc that it was built on.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, browser: true }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, browser: false }
          - { runner: macos-latest, target: aarch64-apple-darwin, browser: true }
          - { runner: macos-latest, target: x86_64-apple-darwin, browser: false }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, browser: true }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/pith${{ contains(matrix.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "v$(cargo pkgid pith-mcp | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET" --bin pith
      - name: Install the packages and drive the runner's Chrome
        if: matrix.browser
        run: npm ci && packaging/test-packages "$BINARY"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: binaries
      - run: python3 packaging/build.py binaries/*/pith*
      - name: Archive the bare binaries
        run: |
          chmod +x binaries/*/pith*
          for folder in binaries/*; do
            cp LICENSE "$folder"
            tar -czf "dist/pith-$(basename "$folder").tar.gz" -C "$folder" .
          done
          (cd dist && sha256sum -- * >../SHA256SUMS) && mv SHA256SUMS dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
