name: Release

on:
  push:
    tags: ["v*"]
  # Run by hand on a branch, it builds and tries the archives but makes no release.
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
        # What is built on Linux needs a C library at least as new as its builder's.
        # Godot exports a game for macOS with the libraries of both processors.
        os: [ubuntu-22.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Linux'
        run: source .ci/packages && install_packages libasound2-dev pkg-config
      - run: .ci/archives dist editor c godot
      - run: .ci/try-archives dist editor c
      - uses: actions/upload-artifact@v4
        with:
          name: built-on-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - uses: chickensoft-games/setup-godot@v2
        with:
          version: 4.6.3
          use-dotnet: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: source .ci/packages && install_packages libasound2-dev
      - run: .ci/archives dist add-on
      - run: .ci/try-archives dist add-on
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd dist
          sha256sum topple-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md says what has changed." topple-* SHA256SUMS
