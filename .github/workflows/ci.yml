# Runs every check. For a tag, it then builds, checks and publishes each system's archive.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages. Ubuntu has Chromium and Firefox only as snaps.
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 120
    defaults:
      run:
        working-directory: main
    steps:
      - uses: actions/checkout@v4
        with:
          path: main
      # The reference data is other people's, and is not in this repository. Without it tests skip, and .ci/run fails.
      - name: Fetch the reference data
        if: vars.REFERENCE_DATA != ''
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.REFERENCE_DATA }}
          token: ${{ secrets.REFERENCE_DATA_TOKEN || github.token }}
          path: shared
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE/main"
      - name: The tag must name the version in the source
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(make -s version)"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run
      - if: github.ref_type == 'tag'
        run: make test-dist wheel && cd dist && sha256sum *.whl >>SHA256SUMS
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: main/dist

  publish:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes rollscope-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
