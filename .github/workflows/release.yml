name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  package:
    name: package for ${{ matrix.system }}
    strategy:
      matrix:
        include:
          # Debian 12's C library is the oldest that the Linux program will run on.
          - { system: linux, os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { system: windows, os: ubuntu-24.04, container: "rust:1.95-bookworm", through: .ci/windows }
          - { system: macos-arm, os: macos-15 }
          - { system: macos-intel, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'macOS'
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: ${{ matrix.through }} .ci/package
        env:
          TAG: ${{ github.ref_name }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: target/archives/*
          if-no-files-found: error

  # So far only Wine has run it.
  try-on-windows:
    needs: package
    runs-on: windows-2025
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: windows
          path: archives
      - run: .ci/package archives/*.zip
        shell: bash

  draft:
    needs: try-on-windows
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
