# Every step that matters is a script in ci/, which also runs on a developer's machine.
name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # In Debian, because the scripts install its browsers, emulators and cross compilers.
  linux-x64:
    strategy:
      fail-fast: false
      matrix:
        work: [tests, matrix]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get -qq update && apt-get -qq install binutils ca-certificates curl git xz-utils
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The matrix may build the commit that wrote the golden hashes.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: matrix.work == 'tests'
        run: ci/run
      - if: matrix.work == 'matrix'
        run: ./dev matrix && ./dev pack
      - if: matrix.work == 'matrix'
        uses: actions/upload-artifact@v4
        with:
          name: wasm
          path: |
            build/wasm/bin
            client-wasm/src/generated
      - if: matrix.work == 'matrix'
        uses: actions/upload-artifact@v4
        with:
          name: package-linux-x64
          path: dist/*.tgz

  platform:
    needs: linux-x64
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-arm64, os: ubuntu-24.04-arm }
          - { name: macos-arm64, os: macos-15 }
          - { name: windows-x64, os: windows-2022 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash -el {0} # A login shell has the conda environment active.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: wasm
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: ci/platform.yml
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: runner.os != 'Windows'
        uses: actions/checkout@v4
        with:
          repository: bellard/quickjs
          ref: fa628f8c523ecac8ce560c081411e91fcaba2d20 # 2025-09-13, as in environment.yml
          path: build/quickjs
      - run: ci/platform
        env:
          RETICK_QUICKJS_SOURCE: ${{ runner.os != 'Windows' && format('{0}/build/quickjs', github.workspace) || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.name }}
          path: dist/*.tgz
