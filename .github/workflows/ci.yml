name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The model collection is not in the repository, so its tests cannot run here.
  TOPPLE_WITHOUT_MODELS: 1

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - if: runner.os == 'Linux'
        run: .ci/run
      # Without CI set, a test that finds no graphics adapter skips.
      - if: runner.os != 'Linux'
        run: env -u CI cargo test --locked

  bindings:
    strategy:
      fail-fast: false
      matrix:
        binding: [c, dotnet, web, godot, bevy]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ matrix.binding == 'bevy' && '1.97.1' || '1.95' }} --profile minimal --component clippy,rustfmt
      - run: rustup default ${{ matrix.binding == 'bevy' && '1.97.1' || '1.95' }}
      - if: matrix.binding == 'godot'
        uses: chickensoft-games/setup-godot@v2
        with:
          version: 4.6.3
          use-dotnet: false
      - run: bindings/${{ matrix.binding }}/test
      - if: matrix.binding != 'dotnet'
        run: cargo clippy --manifest-path bindings/${{ matrix.binding }}/Cargo.toml --all-targets -- --deny warnings
