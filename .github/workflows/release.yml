name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Deploy files download this binary, so the others are built knowing its hash.
  for-hosts:
    uses: ./.github/workflows/binary.yml
    with:
      os: ubuntu-24.04
      target: x86_64-unknown-linux-musl

  others:
    needs: for-hosts
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    uses: ./.github/workflows/binary.yml
    with:
      os: ${{ matrix.os }}
      target: ${{ matrix.target }}
      hosts-sha256: ${{ needs.for-hosts.outputs.sha256 }}

  release:
    needs: others
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Add the npm package for all systems, the binary for hosts, and the hashes
        run: |
          binaries=()
          for folder in binaries/*; do
            binaries+=("${folder#binaries/}=$folder/toolpress")
          done
          packages/build --out all "${binaries[@]}"
          cp "all/toolpress-${GITHUB_REF_NAME#v}.tgz" dist
          cp binaries/x86_64-unknown-linux-musl/toolpress "dist/toolpress-$GITHUB_REF_NAME-x86_64-unknown-linux-musl"
          cd dist && sha256sum toolpress-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  # These two do nothing until a maintainer has set them up, as CONTRIBUTING.md says.
  npm:
    if: vars.PUBLISH_TO_NPM == 'true'
    needs: release
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: gh release download "$GITHUB_REF_NAME" --pattern "toolpress-${GITHUB_REF_NAME#v}.tgz"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      # Provenance would need the repository's address in package.json.
      - run: npm publish --provenance=false ./toolpress-*.tgz

  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      contents: read
      id-token: write
    steps:
      - run: gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - uses: pypa/gh-action-pypi-publish@release/v1
