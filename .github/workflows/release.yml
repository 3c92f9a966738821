name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    # The ahead-of-time compiler cannot cross-compile, so each platform builds its own.
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task test
      - run: deno run -A scripts/package.ts
      - name: Install the archive and run it
        run: |
          sh install.sh --from dist/release --dir "$RUNNER_TEMP/bin"
          "$RUNNER_TEMP/bin/fmg" demo
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(dist/fmg --version)" = "fmg ${GITHUB_REF_NAME#v}"
      - name: Smoke-test the deno compile build
        run: |
          deno task compile
          dist/fmg-deno demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/release/*.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Publish the archives with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd release && sha256sum -- *.tar.gz > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" release/* install.sh --notes-file CHANGELOG.md
