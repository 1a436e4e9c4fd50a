name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest runner images that aren't retiring, so that the binaries work with an older glibc.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable test --locked --target "$TARGET"
      - run: cargo +stable build --release --locked --target "$TARGET"
      - name: Try the binary
        run: |
          toolpress="target/$TARGET/release/toolpress"
          site="$RUNNER_TEMP/site"
          "$toolpress" init "$site" --host github-pages
          grep "$(git rev-parse HEAD)" "$site/.github/workflows/pages.yml"
          "$toolpress" build --strict "$site"
          # A second build replaces files and deletes some.
          "$toolpress" build --strict "$site" --base-url https://example.org/moved/
          "$toolpress" call "$site/public" get_page '{"id": "index"}'
      - name: Pack
        run: |
          name="toolpress-$GITHUB_REF_NAME-$TARGET"
          mkdir dist "$name"
          cp README.md LICENSE "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/toolpress.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/toolpress" "$name"
            tar czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum toolpress-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes toolpress-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
