name: Build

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

env:
  RUSTUP_TOOLCHAIN: 1.95.0
  # The links that the desktop app copies lead to this address.
  SHOAL_SITE: ${{ vars.SHOAL_SITE }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: scripts/test
      - if: runner.os == 'Windows'
        run: choco install ffmpeg --yes --no-progress
      - if: runner.os == 'macOS'
        run: brew install ffmpeg
      # The tests need f16, which DirectX's older compiler lacks.
      - if: runner.os != 'Linux'
        run: cargo test --locked --no-fail-fast ${{ runner.os == 'Windows' && '--features static-dxc' || '' }}

  archive:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program runs only where the C library is at least as new as the one that it was built with.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/package
      - name: Check every kernel on this system's adapter
        run: |
          cd target/dist/shoal-*/
          ./shoal check
      - uses: actions/upload-artifact@v4
        with:
          name: shoal-${{ runner.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error

  site:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      SHOAL_CHROMIUM: google-chrome
      SHOAL_DOWNLOADS: ${{ github.server_url }}/${{ github.repository }}/releases/latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/web --test
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, site]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, archive]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shoal-*
          merge-multiple: true
      - name: Attach the archives to the tag's release
        run: |
          sha256sum shoal-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --title "Shoal $GITHUB_REF_NAME" \
              --notes "The archives are not signed. docs/install.md, in each of them, says how to open Shoal on your system."
          gh release upload "$GITHUB_REF_NAME" shoal-* SHA256SUMS --clobber
